package org.maml4j.formats.internal.pictures;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;

/**
 * A file of one format, whose structure has been checked. Java's readers trust the lengths in a
 * header, and fill in for data that is missing.
 */
sealed interface PictureFile permits PngFile, JpegFile, BmpFile, GifFile, PluginFile {
  /** Tells the format by the first bytes. */
  static PictureFile of(byte[] file) throws IOException {
    String start = new String(file, 0, Math.min(file.length, 16), StandardCharsets.ISO_8859_1);
    try {
      if (start.startsWith("\211PNG")) {
        return PngFile.of(file);
      }
      if (start.startsWith("\377\330")) {
        return JpegFile.of(file);
      }
      if (start.startsWith("BM")) {
        return BmpFile.of(file);
      }
      if (start.startsWith("GIF8")) {
        return GifFile.of(file);
      }
      if (start.startsWith("RIFF") && start.startsWith("WEBP", 8)) {
        return PluginFile.webp(file);
      }
      if (start.startsWith("II*\0") || start.startsWith("MM\0*")) {
        return PluginFile.tiff(file);
      }
      if (start.matches("(?s)P[1-6]\\s.*")) {
        return PluginFile.pnm(file);
      }
    } catch (IndexOutOfBoundsException pastTheEnd) {
      throw Unreadable.cutShort();
    }
    throw otherFormat(start);
  }

  private static Unreadable otherFormat(String start) {
    if (start.isEmpty()) {
      return new Unreadable("it is empty. Replace it with a whole copy.");
    }

    if (start.startsWith("ftyp", 4)) {
      return Unreadable.unsupported(start.startsWith("avi", 8) ? "AVIF" : "HEIC or a video");
    }
    if (start.startsWith("II+\0") || start.startsWith("MM\0+")) {
      return Unreadable.unsupported("BigTIFF");
    }

    return new Unreadable("it is not " + Pictures.FORMATS + ". Convert it to one of these.");
  }

  long width();

  long height();

  /** Returns the most pixels that one byte of such a file can stand for. */
  int pixelsPerByte();

  /** Returns the bytes that the reader needs for each of the file's pixels, even a skipped one. */
  default int workingBytesPerPixel() {
    return 0;
  }

  default Orientation orientation() {
    return Orientation.UPRIGHT;
  }

  ImageReader newReader() throws IOException;

  /** Decodes the first picture, with a reader that has been given the file. */
  default PictureRows read(ImageReader reader, ImageReadParam part) throws IOException {
    return PictureRows.of(reader.read(0, part));
  }
}
