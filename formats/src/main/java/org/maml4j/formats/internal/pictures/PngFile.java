package org.maml4j.formats.internal.pictures;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;

/**
 * A PNG whose chunks are whole, and whose pixels have the right checksums.
 *
 * @param clearLevel the transparent grey, of 255, where samples have under 8 bits; else -1
 */
record PngFile(long width, long height, Orientation orientation, int clearLevel)
    implements PictureFile {
  private static final int SIGNATURE_BYTES = 8;

  /** A chunk's length, type and checksum. */
  private static final int FRAME_BYTES = 12;

  private static final Set<String> PIXEL_CHUNKS = Set.of("IHDR", "PLTE", "tRNS", "IDAT");

  static PngFile of(byte[] file) throws Unreadable {
    ByteBuffer bytes = ByteBuffer.wrap(file);
    Orientation orientation = Orientation.UPRIGHT;
    int clearLevel = -1;
    String type = "";
    for (int at = SIGNATURE_BYTES; !type.equals("IEND"); ) {
      int length = bytes.getInt(at);
      ByteBuffer data = bytes.slice(at + 8, length);
      type = new String(file, at + 4, 4, StandardCharsets.ISO_8859_1);
      if (type.equals("CgBI")) {
        throw Unreadable.unsupported("a PNG in the private format of iOS apps");
      }
      if (type.equals("eXIf")) {
        orientation = Orientation.fromExif(data);
      }
      CRC32 checksum = new CRC32();
      checksum.update(file, at + 4, length + 4);
      if (PIXEL_CHUNKS.contains(type)
          && (int) checksum.getValue() != bytes.getInt(at + 8 + length)) {
        throw Unreadable.damaged("the checksum of its " + type + " chunk is wrong");
      }
      if (type.equals("tRNS") && file[25] == 0 && file[24] > 0 && file[24] < Byte.SIZE) {
        clearLevel = data.getChar(0) * 255 / ((1 << file[24]) - 1);
      }
      at += FRAME_BYTES + length;
    }
    return new PngFile(
        Integer.toUnsignedLong(bytes.getInt(16)),
        Integer.toUnsignedLong(bytes.getInt(20)),
        orientation,
        clearLevel);
  }

  /** Deflate packs at most 1,032 bytes into one, and a pixel may be one bit. */
  @Override
  public int pixelsPerByte() {
    return 1032 * Byte.SIZE;
  }

  @Override
  public ImageReader newReader() {
    return ImageIO.getImageReadersByFormatName("png").next();
  }

  /** Java's reader scales short samples to a byte, but not the transparent one to match them. */
  @Override
  public PictureRows read(ImageReader reader, ImageReadParam part) throws IOException {
    if (clearLevel < 0) {
      return PictureFile.super.read(reader, part);
    }
    return PictureRows.of(
        reader.read(0, part).getRaster(),
        (samples, at) -> {
          int level = samples[at] == clearLevel ? 255 : samples[at];
          return PictureRows.rgb(level, level, level);
        });
  }
}
