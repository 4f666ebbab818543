package org.maml4j.formats.internal.pictures;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * How a camera was held.
 *
 * @param code EXIF's: 1 is upright, 2 to 4 are mirrored or upside down, 5 to 8 lie on their side
 */
record Orientation(int code) {
  static final Orientation UPRIGHT = new Orientation(1);

  private static final int TAG = 0x0112;
  private static final int LONG_TYPE = 4;
  private static final int ENTRY_BYTES = 12;

  /** Reads EXIF's first directory. As in a viewer, a damaged one leaves the picture as stored. */
  static Orientation fromExif(ByteBuffer tiff) {
    try {
      tiff.order(tiff.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
      int directory = tiff.getInt(4);
      for (int i = 0; i < tiff.getChar(directory); i++) {
        int entry = directory + 2 + i * ENTRY_BYTES;
        if (tiff.getChar(entry) == TAG) {
          boolean wide = tiff.getChar(entry + 2) == LONG_TYPE;
          int code = wide ? tiff.getInt(entry + 8) : tiff.getChar(entry + 8);
          return (code >= 1 && code <= 8) ? new Orientation(code) : UPRIGHT;
        }
      }
      return UPRIGHT;
    } catch (IndexOutOfBoundsException damaged) {
      return UPRIGHT;
    }
  }

  private boolean isTransposed() {
    return code >= 5;
  }

  /** Returns the extent that a stored picture must have, to be seen with the given one. */
  Extent stored(Extent seen) {
    return isTransposed()
        ? new Extent(/* height= */ seen.width(), /* width= */ seen.height())
        : seen;
  }

  /** Returns planes as they are meant to be seen, which is with this extent. */
  byte[] upright(byte[] stored, Extent extent) {
    if (equals(UPRIGHT)) {
      return stored;
    }
    int height = extent.height();
    int width = extent.width();
    boolean fromRight = code % 4 == 2 || code % 4 == 3;
    boolean fromBottom = code % 4 == 3 || code % 4 == 0;
    byte[] seen = new byte[stored.length];
    for (int plane = 0; plane < stored.length; plane += extent.area()) {
      for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
          int across = fromRight ? width - 1 - x : x;
          int down = fromBottom ? height - 1 - y : y;
          seen[plane + y * width + x] =
              stored[plane + (isTransposed() ? across * height + down : down * width + across)];
        }
      }
    }
    return seen;
  }
}
