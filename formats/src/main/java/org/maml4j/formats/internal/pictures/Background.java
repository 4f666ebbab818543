package org.maml4j.formats.internal.pictures;

import java.util.Optional;

/** The shade that fills most of some pictures, as paper does in drawings. */
public enum Background {
  DARK,
  LIGHT,
  /** Neither, as in photographs. */
  MIXED;

  private static final int MARGIN = 40;

  /** Judges by whether two thirds of the levels are nearly black, or nearly white. */
  public static Background of(byte[] pixels) {
    long dark = 0;
    long light = 0;
    for (byte pixel : pixels) {
      dark += Byte.toUnsignedInt(pixel) < MARGIN ? 1 : 0;
      light += Byte.toUnsignedInt(pixel) > 255 - MARGIN ? 1 : 0;
    }
    if (3 * Math.max(dark, light) <= 2L * pixels.length) {
      return MIXED;
    }
    return dark > light ? DARK : LIGHT;
  }

  /** Returns a warning if images reach the network as negatives of those with this background. */
  public Optional<String> against(Background given, String images) {
    if (this == given || this == MIXED || given == MIXED) {
      return Optional.empty();
    }
    return Optional.of(
        ("The network was trained on %s, but gets %s as %s, which can cost much accuracy. Invert"
                + " the image files, so that they are like those of training.")
            .formatted(words(), images, given.words()));
  }

  private String words() {
    return this == DARK ? "light on dark" : "dark on light";
  }
}
