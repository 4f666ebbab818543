package org.maml4j.formats.internal.pictures;

/**
 * A decoded picture.
 *
 * @param pixels {@code [channel, height, width]}
 * @param hash of its colours before they were resized, so the same at any size and in any format;
 *     {@link #TOO_SMALL} for under 4 x 4 pixels
 * @param dim whether it has 16-bit samples whose upper bytes keep little of it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Picture(byte[] pixels, long hash, boolean dim) {
  /** The hash of a picture with so few pixels that an equal one need not be a copy. */
  public static final long TOO_SMALL = 0;

  /** Returns the same picture, prepared in another way. */
  public Picture with(byte[] prepared) {
    return new Picture(prepared, hash, dim);
  }

  /** Returns its negative. */
  public Picture inverted() {
    byte[] negative = new byte[pixels.length];
    for (int i = 0; i < pixels.length; i++) {
      negative[i] = (byte) ~pixels[i];
    }
    return with(negative);
  }

  /** Returns the warning about dim pictures. */
  public static String dimWarning(int count, String example) {
    return ("16-bit images that stay below a quarter of their range come out nearly black, since"
            + " only the upper 8 bits are read: %s, such as %s. Scale them to the full range, or"
            + " save them with 8 bits.")
        .formatted(count, example);
  }
}
