package org.maml4j.tasksets;

import java.util.Arrays;

/** Square images of one byte a value, laid out as {@code [channel, height, width]}. */
record ImageFormat(int channels, int size) {
  static final int LARGEST_SIZE = 512;

  int planeBytes() {
    return size * size;
  }

  int bytes() {
    return channels * planeBytes();
  }

  /** Repeats a grey image in every channel. */
  byte[] fromGrey(byte[] plane) {
    byte[] image = Arrays.copyOf(plane, bytes());
    for (int channel = 1; channel < channels; channel++) {
      System.arraycopy(plane, 0, image, channel * plane.length, plane.length);
    }
    return image;
  }

  @Override
  public String toString() {
    return channels + "x" + size + "x" + size;
  }
}
