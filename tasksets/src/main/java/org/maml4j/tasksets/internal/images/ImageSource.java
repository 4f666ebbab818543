package org.maml4j.tasksets.internal.images;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.Progress;

/**
 * Images that are yet to be decoded or drawn.
 *
 * @param activity what to call the work in reports of progress
 * @param pixels gives an image by its number, on any thread
 */
public record ImageSource(
    String activity, ImageIndex index, IntFunction<Picture> pixels, OnFault onFault) {
  private static final int BLOCK_BYTES = 1 << 18;
  private static final int MIN_BLOCK_IMAGES = 64;

  /** Takes images of which none may be unreadable. */
  public ImageSource(String activity, ImageIndex index, IntFunction<Picture> pixels) {
    this(activity, index, pixels, OnFault.STOP);
  }

  /** What an unreadable image leads to. */
  public enum OnFault {
    /** Its own error, at once: for data that is whole or useless. */
    STOP,
    /** One error at the end, with all such images. */
    LIST_ALL,
    SKIP
  }

  /** Takes the images a block at a time, and may keep the blocks. */
  @FunctionalInterface
  interface Sink<E extends Exception> {
    void accept(byte[] block) throws E;
  }

  /** The images that were handed over, and each one's {@link Picture#hash}. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Drained(ImageIndex index, String fingerprint, long[] hashes) {}

  /** Returns how many images each block but the last holds. */
  int imagesPerBlock() {
    return Math.max(MIN_BLOCK_IMAGES, BLOCK_BYTES / index.format().bytes());
  }

  /** Makes the images in parallel, and hands them over in order. */
  <E extends Exception> Drained drainTo(Sink<E> sink, Progress progress) throws E {
    Fingerprint fingerprint = new Fingerprint();
    if (onFault == OnFault.STOP) {
      index.addTo(fingerprint);
    }
    Map<Integer, String> faults = new ConcurrentSkipListMap<>();
    ByteBuffer block = ByteBuffer.allocate(imagesPerBlock() * index.format().bytes());
    int total = index.images();
    long[] hashes = new long[total];
    int made = 0;
    List<Integer> dim = new ArrayList<>();
    for (int first = 0; first < total; first += imagesPerBlock()) {
      progress.update(activity, first, total);
      for (Picture picture : make(first, Math.min(first + imagesPerBlock(), total), faults)) {
        if (picture.dim()) {
          dim.add(made);
        }
        hashes[made++] = picture.hash();
        byte[] image = picture.pixels();
        fingerprint.add(image, image.length);
        if (!block.put(image).hasRemaining()) {
          sink.accept(block.clear().array().clone());
        }
      }
    }
    sink.accept(Arrays.copyOf(block.array(), block.position()));
    progress.update(activity, total, total);
    if (onFault == OnFault.LIST_ALL && !faults.isEmpty()) {
      throw unreadable(faults.values());
    }
    ImageIndex kept = index.without(faults);
    if (onFault != OnFault.STOP) {
      // Only known now. Skipping an image then gives the same fingerprint as deleting it.
      kept.addTo(fingerprint);
    }
    if (!dim.isEmpty()) {
      kept =
          kept.warning(
              Picture.dimWarning(
                  dim.size(),
                  kept.files().isEmpty() ? "image " + dim.get(0) : kept.files().get(dim.get(0))));
    }
    return new Drained(kept, fingerprint.hex(), Arrays.copyOf(hashes, made));
  }

  /** Returns the error that lists these unreadable images. */
  public static InputException unreadable(Collection<String> faults) {
    return new InputException(
        "Found "
            + listing(faults)
            + "\nRepair or remove what is listed, or leave it out with --skip-bad-images.");
  }

  /** Counts and lists unreadable images, one a line. */
  public static String listing(Collection<String> faults) {
    return faults.size()
        + (faults.size() == 1 ? " unreadable image:\n  " : " unreadable images:\n  ")
        + String.join("\n  ", faults);
  }

  private List<Picture> make(int from, int to, Map<Integer, String> faults) {
    return IntStream.range(from, to).parallel().boxed().flatMap(i -> make(i, faults)).toList();
  }

  private Stream<Picture> make(int number, Map<Integer, String> faults) {
    try {
      return Stream.of(pixels.apply(number));
    } catch (InputException e) {
      if (onFault == OnFault.STOP) {
        throw e;
      }
      faults.put(number, Causes.of(e));
      return Stream.empty();
    }
  }
}
