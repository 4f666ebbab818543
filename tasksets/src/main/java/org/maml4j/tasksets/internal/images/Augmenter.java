package org.maml4j.tasksets.internal.images;

import java.util.Arrays;
import java.util.Set;
import org.apache.commons.rng.UniformRandomProvider;
import org.maml4j.tasksets.Augmentation;

/** Augments images in place, each with its own random numbers. */
public record Augmenter(ImageFormat format, Set<Augmentation> kinds) {
  private static final int PADDING_DIVISOR = 8;
  private static final float JITTER = 0.4f;
  private static final float[] LUMA = {0.299f, 0.587f, 0.114f};

  /** Varies each image of a stack, in place. */
  public void apply(byte[] images, UniformRandomProvider random) {
    if (kinds.isEmpty()) {
      return;
    }

    byte[] image = new byte[format.bytes()];
    float[] grey = new float[format.planeBytes()];
    for (int at = 0; at < images.length; at += image.length) {
      System.arraycopy(images, at, image, 0, image.length);
      if (kinds.contains(Augmentation.JITTER)) {
        jitter(image, grey, factor(random), factor(random), factor(random));
      }
      if (kinds.contains(Augmentation.FLIP) && random.nextBoolean()) {
        mirror(image);
      }
      int right = offset(format.extent().width(), random);
      int down = offset(format.extent().height(), random);
      shift(image, right, down, images, at);
      if (kinds.contains(Augmentation.WARP)) {
        new Warp(format.extent(), random).apply(images, at, format.channels());
      }
    }
  }

  private int offset(int side, UniformRandomProvider random) {
    int padding = kinds.contains(Augmentation.CROP) ? side / PADDING_DIVISOR : 0;
    return random.nextInt(2 * padding + 1) - padding;
  }

  private static float factor(UniformRandomProvider random) {
    return 1 + JITTER * (2 * random.nextFloat() - 1);
  }

  /**
   * Scales the distance from the pixel's grey, then from the image's mean grey, then from black.
   * The three are one affine map, which is rounded and clipped once.
   */
  public void jitter(
      byte[] image, float[] grey, float saturation, float contrast, float brightness) {
    Arrays.fill(grey, 0);
    float mean = 0;
    for (int channel = 0; channel < format.channels(); channel++) {
      float weight = format.channels() == LUMA.length ? LUMA[channel] : 1f / format.channels();
      int start = channel * grey.length;
      int sum = 0;
      for (int i = 0; i < grey.length; i++) {
        int level = Byte.toUnsignedInt(image[start + i]);
        grey[i] += weight * level;
        sum += level;
      }
      mean += weight * sum / grey.length;
    }
    float ofLevel = brightness * contrast * saturation;
    float ofGrey = brightness * contrast * (1 - saturation);
    float offset = brightness * (1 - contrast) * mean + 0.5f;
    for (int start = 0; start < image.length; start += grey.length) {
      for (int i = 0; i < grey.length; i++) {
        float level = ofLevel * Byte.toUnsignedInt(image[start + i]) + ofGrey * grey[i] + offset;
        image[start + i] = (byte) Math.max(0, Math.min(255, (int) level));
      }
    }
  }

  private void mirror(byte[] image) {
    int width = format.extent().width();
    for (int row = 0; row < image.length; row += width) {
      for (int x = 0; x < width / 2; x++) {
        byte left = image[row + x];
        image[row + x] = image[row + width - 1 - x];
        image[row + width - 1 - x] = left;
      }
    }
  }

  /** A crop of the padded image is the image moved, with black where it was. */
  private void shift(byte[] image, int right, int down, byte[] target, int to) {
    int width = format.extent().width();
    Arrays.fill(target, to, to + image.length, (byte) 0);
    for (int plane = 0; plane < image.length; plane += format.planeBytes()) {
      for (int y = Math.max(0, down); y < format.extent().height() + Math.min(0, down); y++) {
        System.arraycopy(
            image,
            plane + (y - down) * width + Math.max(0, -right),
            target,
            to + plane + y * width + Math.max(0, right),
            width - Math.abs(right));
      }
    }
  }
}
