package org.maml4j.tasksets.internal.images;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.maml4j.InputException;
import org.maml4j.tasksets.Progress;

/** Decoded images by class. They lie in chunks, because one buffer cannot pass 2 GB. */
public final class ImageStore {
  private final ImageIndex index;
  private final String fingerprint;
  private final long[] hashes;
  private final ByteBuffer[] chunks;
  private final int imagesPerChunk;
  private final int[] firstImages;

  private ImageStore(
      ImageIndex index,
      String fingerprint,
      long[] hashes,
      List<ByteBuffer> chunks,
      int imagesPerChunk) {
    this.index = index;
    this.fingerprint = fingerprint;
    this.hashes = hashes;
    this.chunks = chunks.toArray(ByteBuffer[]::new);
    this.imagesPerChunk = imagesPerChunk;
    firstImages = new int[index.classes().size()];
    for (int i = 1; i < firstImages.length; i++) {
      firstImages[i] = firstImages[i - 1] + index.classes().get(i - 1).images();
    }
  }

  /** Makes all images now, and keeps them on the heap. */
  public static ImageStore inMemory(ImageSource source, Progress progress) {
    ImageIndex index = source.index();
    long heap = Runtime.getRuntime().maxMemory();
    if (index.bytes() > heap / 2) {
      throw new InputException(
          index.images()
              + " images of "
              + index.format()
              + " take "
              + (index.bytes() >> 20)
              + " MB, more than half of Java's "
              + (heap >> 20)
              + " MB of memory. Lower --image-size or --channels, or raise -Xmx.");
    }
    List<ByteBuffer> chunks = new ArrayList<>();
    ImageSource.Drained all = source.drainTo(block -> chunks.add(ByteBuffer.wrap(block)), progress);
    return new ImageStore(
        all.index(), all.fingerprint(), all.hashes(), chunks, source.imagesPerBlock());
  }

  /** Maps the images with which a file starts. The store outlives the channel. */
  public static ImageStore mapped(
      FileChannel file, ImageIndex index, String fingerprint, long[] hashes) throws IOException {
    int imagesPerChunk = Integer.MAX_VALUE / index.format().bytes();
    long chunkBytes = (long) imagesPerChunk * index.format().bytes();
    List<ByteBuffer> chunks = new ArrayList<>();
    for (long start = 0; start < index.bytes(); start += chunkBytes) {
      long length = Math.min(chunkBytes, index.bytes() - start);
      chunks.add(file.map(FileChannel.MapMode.READ_ONLY, start, length));
    }
    return new ImageStore(index, fingerprint, hashes, chunks, imagesPerChunk);
  }

  /** Returns the classes and the format of the images that are held. */
  public ImageIndex index() {
    return index;
  }

  /** Returns a hash of the index and the pixels. */
  public String fingerprint() {
    return fingerprint;
  }

  /** Copies one of a class's images to {@code target[offset…]}. Any thread may call it. */
  public void copy(int imageClass, int image, byte[] target, int offset) {
    int number = firstImages[imageClass] + image;
    int bytes = index.format().bytes();
    chunks[number / imagesPerChunk].get(number % imagesPerChunk * bytes, target, offset, bytes);
  }

  /** Returns a hash of each of a class's images, which does not depend on their format. */
  LongStream hashes(int imageClass) {
    int first = firstImages[imageClass];
    return Arrays.stream(hashes, first, first + index.classes().get(imageClass).images());
  }
}
