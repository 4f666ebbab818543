package org.maml4j.tasksets.internal.packed;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One file with the raw pixels of a split's classes. An exception's message is a clause about the
 * file, such as "it ends early".
 */
interface PackedSplit extends Closeable {
  List<PackedClass> classes();

  /** A class, whose images all have one size. */
  record PackedClass(String name, Stack stack, Pixels pixels) {}

  /** Gives a class's image as {@code [height, width, channel]}, on any thread. */
  @FunctionalInterface
  interface Pixels {
    byte[] of(int image) throws IOException;
  }

  /** The shape of an array of images. */
  record Stack(int images, int height, int width, int channels) {
    static final int MOST_IMAGES = 1_000_000;
    static final int LONGEST_SIDE = 2048;

    static Stack of(String name, long[] shape) throws IOException {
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
      return new Stack((int) shape[0], (int) shape[1], (int) shape[2], (int) shape[3]);
    }

    int imageBytes() {
      return height * width * channels;
    }

    Stack withImages(int count) {
      return new Stack(count, height, width, channels);
    }
  }
}
