package org.maml4j.tasksets;

import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Images that are yet to be decoded or drawn.
 *
 * @param activity what to call the work in reports of progress
 * @param pixels gives an image by its number, on any thread
 */
record ImageSource(String activity, ImageIndex index, IntFunction<byte[]> pixels) {
  private static final int BLOCK_BYTES = 1 << 18;
  private static final int MIN_BLOCK_IMAGES = 64;

  /** Takes the images a block at a time, and may keep the blocks. */
  @FunctionalInterface
  interface Sink<E extends Exception> {
    void accept(byte[] block) throws E;
  }

  /** Returns how many images each block but the last holds. */
  int imagesPerBlock() {
    return Math.max(MIN_BLOCK_IMAGES, BLOCK_BYTES / index.format().bytes());
  }

  /** Makes the images in parallel, hands them over in order, and returns their fingerprint. */
  <E extends Exception> String drainTo(Sink<E> sink, Progress progress) throws E {
    Fingerprint fingerprint = new Fingerprint().add(index.format().toString());
    index.classes().forEach(each -> fingerprint.add(each.name()).add(each.images()));
    int total = index.images();
    for (int first = 0; first < total; first += imagesPerBlock()) {
      progress.update(activity, first, total);
      byte[] block = block(first, Math.min(imagesPerBlock(), total - first));
      fingerprint.add(block, block.length);
      sink.accept(block);
    }
    progress.update(activity, total, total);
    return fingerprint.hex();
  }

  private byte[] block(int first, int count) {
    int bytes = index.format().bytes();
    byte[] block = new byte[count * bytes];
    IntStream.range(0, count)
        .parallel()
        .forEach(i -> System.arraycopy(pixels.apply(first + i), 0, block, i * bytes, bytes));
    return block;
  }
}
