package org.maml4j.tasksets.internal.datasets;

import ai.djl.ndarray.types.DataType;
import java.nio.ByteBuffer;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.pictures.Extent;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.internal.images.ImageFormat;

/**
 * Images in an array, with their channels first or last.
 *
 * @param name what to call the array in messages
 */
record ImageArray(
    String name, PlainArray array, int height, int width, int channels, boolean channelsFirst) {

  /** Reads the axes that follow the first {@code leadingAxes}, which count images. */
  static ImageArray of(String name, PlainArray array, int leadingAxes) {
    long[] shape = array.shape().getShape();
    int axes = shape.length - leadingAxes;
    if ((axes == 2 || axes == 3) && array.shape().size() > 0) {
      int first = (int) shape[leadingAxes];
      int second = (int) shape[leadingAxes + 1];
      int last = (int) shape[shape.length - 1];
      if (axes == 2) {
        return new ImageArray(name, array, first, second, 1, true);
      }
      // Where both ends could be channels, the reading that gives a square wins.
      if ((first == 1 || first == 3) && !(first == second && first + last == 4)) {
        return new ImageArray(name, array, second, last, first, true);
      }
      if (last == 1 || last == 3) {
        return new ImageArray(name, array, first, second, last, false);
      }
    }
    throw new InputException(
        ("%s has the shape %s. Give [%schannel, height, width], the same with channels last, or"
                + " without them; with 1 or 3 channels, and no axis empty.")
            .formatted(name, array.shape(), "image, ".repeat(leadingAxes)));
  }

  int count() {
    return (int) (array.shape().size() / ((long) height * width * channels));
  }

  /** Returns the images' own format if they are square and small enough, else the usual size. */
  ImageFormat format(int largest) {
    boolean fits = height == width && height <= largest;
    return new ImageFormat(channels, fits ? Extent.square(height) : Photographs.FORMAT.extent());
  }

  Picture image(int image, ImageFormat format) {
    int plane = height * width;
    byte[] pixels = new byte[plane * channels];
    ByteBuffer values = array.bytes();
    for (int i = 0; i < pixels.length; i++) {
      int to = channelsFirst ? i % plane * channels + i / plane : i;
      pixels[to] = level(values, image * pixels.length + i);
    }
    return format.fromInterleaved(pixels, height, width, channels);
  }

  private byte level(ByteBuffer values, int at) {
    if (array.type() == DataType.UINT8) {
      return values.get(at);
    }
    double value =
        switch (array.type()) {
          case FLOAT32 -> values.getFloat(at * Float.BYTES);
          case FLOAT64 -> values.getDouble(at * Double.BYTES);
          default -> (double) values.getLong(at * Long.BYTES) / 255;
        };
    long level = Math.round(value * 255);
    if (Double.isNaN(value) || level < 0 || level > 255) {
      throw new InputException(
          ("%s holds the value %s. Give whole numbers from 0 to 255 or real numbers from 0 to 1,"
                  + " and leave normalising to Builder.normalize.")
              .formatted(name, array.type() == DataType.INT64 ? level : (float) value));
    }
    return (byte) level;
  }
}
