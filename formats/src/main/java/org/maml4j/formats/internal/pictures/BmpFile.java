package org.maml4j.formats.internal.pictures;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;

/** A BMP that is as long as its header says. */
record BmpFile(long width, long height, boolean runLengths) implements PictureFile {
  private static final int OS2_HEADER_BYTES = 12;
  private static final int BIT_FIELDS = 3;

  static BmpFile of(byte[] file) throws Unreadable {
    ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    boolean os2 = bytes.getInt(14) == OS2_HEADER_BYTES;
    long width = os2 ? bytes.getChar(18) : bytes.getInt(18);
    long height = os2 ? bytes.getChar(20) : Math.abs((long) bytes.getInt(22));
    int bits = bytes.getChar(os2 ? 24 : 28);
    int compression = os2 ? 0 : bytes.getInt(30);
    if (compression < 0 || compression > BIT_FIELDS) {
      throw Unreadable.unsupported("a BMP with compression " + compression);
    }
    boolean runLengths = compression != 0 && compression != BIT_FIELDS;
    long room = file.length - Integer.toUnsignedLong(bytes.getInt(10));
    long rowBytes = (width * bits + 31) / 32 * 4;
    if (runLengths
        ? Integer.toUnsignedLong(bytes.getInt(34)) > room
        : rowBytes > room / Math.max(1, height)) {
      throw Unreadable.overstated();
    }
    return new BmpFile(width, height, runLengths);
  }

  /** A run of up to 255 pixels takes two bytes. */
  @Override
  public int pixelsPerByte() {
    return runLengths ? 128 : Byte.SIZE;
  }

  @Override
  public ImageReader newReader() {
    return ImageIO.getImageReadersByFormatName("bmp").next();
  }
}
