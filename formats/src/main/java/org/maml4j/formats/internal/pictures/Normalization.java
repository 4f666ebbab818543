package org.maml4j.formats.internal.pictures;

import ai.djl.ndarray.types.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

/** Makes pixels a network's input: (level / 255 − mean) / deviation, by channel. */
public final class Normalization {
  private static final int LEVELS = 256;

  private final int channels;

  /** By channel and level; empty when pixels stay bytes. */
  private final float[][] values;

  /** Takes, in each list, one number a channel, one for all of them, or none for no change. */
  public Normalization(int channels, List<Double> mean, List<Double> deviation) {
    requireLength("--pixel-mean", mean, channels);
    requireLength("--pixel-std", deviation, channels);
    if (!mean.stream().allMatch(each -> each >= 0 && each <= 1)) {
      throw new InputException(
          "--pixel-mean is " + mean + ", but pixels lie between 0 and 1. Divide levels by 255.");
    }
    if (!deviation.stream().allMatch(each -> each >= Float.MIN_NORMAL && each <= 1)) {
      throw new InputException(
          "--pixel-std is "
              + deviation
              + ", but must be above 0 and at most 1, as pixels lie between 0 and 1.");
    }
    this.channels = channels;
    values = new float[(mean.isEmpty() && deviation.isEmpty()) ? 0 : channels][LEVELS];
    for (int channel = 0; channel < values.length; channel++) {
      double centre = mean.isEmpty() ? 0 : mean.get(channel % mean.size());
      double spread = deviation.isEmpty() ? 1 : deviation.get(channel % deviation.size());
      for (int level = 0; level < LEVELS; level++) {
        values[channel][level] = (float) ((level / 255.0 - centre) / spread);
      }
    }
  }

  private static void requireLength(String option, List<Double> numbers, int channels) {
    if (numbers.size() > 1 && numbers.size() != channels) {
      throw new InputException(
          option
              + " has "
              + numbers.size()
              + " numbers, but --channels is "
              + channels
              + ". Give one number, or one for each channel.");
    }
  }

  /**
   * Returns {@code [example, channel, height, width]}, which may keep {@code pixels} as its own.
   */
  public PlainArray apply(byte[] pixels, Extent extent) {
    int plane = extent.area();
    long[] shape = {pixels.length / (channels * plane), channels, extent.height(), extent.width()};
    if (values.length == 0) {
      return PlainArray.wrap(pixels, DataType.UINT8, shape);
    }
    if (pixels.length > Integer.MAX_VALUE / Float.BYTES) {
      throw new InputException(
          shape[0] + " normalised images would pass 2 GB. Use fewer, or lower --image-size.");
    }
    ByteBuffer floats =
        ByteBuffer.allocate(pixels.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int start = 0; start < pixels.length; start += plane) {
      float[] byLevel = values[start / plane % channels];
      for (int i = start; i < start + plane; i++) {
        floats.putFloat(i * Float.BYTES, byLevel[Byte.toUnsignedInt(pixels[i])]);
      }
    }
    return PlainArray.wrap(floats.array(), DataType.FLOAT32, shape);
  }
}
