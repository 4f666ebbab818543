package org.maml4j.tasksets.internal.packed;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.internal.images.ImageFormat;

/** The shape of an array of images. */
record ImageStack(int images, int height, int width, int channels) {
  static final int MOST_IMAGES = 1_000_000;
  static final int LONGEST_SIDE = 2048;

  static ImageStack of(String name, long[] shape) throws IOException {
    if (shape.length != 4
        || (shape[3] != 1 && shape[3] != 3)
        || Arrays.stream(shape).anyMatch(length -> length < 1)
        || shape[0] > MOST_IMAGES
        || Math.max(shape[1], shape[2]) > LONGEST_SIDE) {
      throw new IOException(
          name
              + " has the shape ("
              + Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(", "))
              + "), not (images, height, width, 3) with 1 to "
              + MOST_IMAGES
              + " images and sides of 1 to "
              + LONGEST_SIDE);
    }
    return new ImageStack((int) shape[0], (int) shape[1], (int) shape[2], (int) shape[3]);
  }

  int imageBytes() {
    return height * width * channels;
  }

  /** Resizes one image of {@code [height, width, channel]}. */
  Picture picture(byte[] pixels, ImageFormat format) {
    return format.fromInterleaved(pixels, height, width, channels);
  }
}
