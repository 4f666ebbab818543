package org.maml4j.formats.internal.pictures;

import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import org.maml4j.InputException;

/**
 * Turns pictures into {@code [channel, height, width]} bytes: upright, on white, grey or RGB, and
 * resized to that extent. Any thread may call it.
 */
public final class Pictures {
  /** The formats that are read, for messages. */
  public static final String FORMATS = "PNG, JPEG, BMP, GIF, WebP, TIFF or PNM";

  /** With formats that cannot be read, so that such files are reported and not overlooked. */
  private static final Set<String> EXTENSIONS =
      Set.of(
          "png", "jpg", "jpeg", "jpe", "jfif", "bmp", "gif", "webp", "heic", "heif", "avif", "jxl",
          "tif", "tiff", "pbm", "pgm", "ppm", "pnm");

  private Pictures() {}

  /** Tells by its extension, in any letter case, whether a file is meant as an image. */
  public static boolean isImageName(String fileName) {
    int dot = fileName.lastIndexOf('.');
    return dot >= 0 && EXTENSIONS.contains(fileName.substring(dot + 1).toLowerCase(Locale.ROOT));
  }

  /**
   * Decodes a picture, whatever its name. Calls wait for each other when together they would need
   * too much memory.
   *
   * @throws InputException that gives {@code name}, the cause and the way out, on one line
   */
  public static Picture decode(
      byte[] file, String name, int channels, Extent extent, Resize resize) {
    try {
      return Decoder.decode(file, channels, extent, resize);
    } catch (IOException e) {
      throw new InputException(
          name + " is not a readable image: " + Unreadable.fromReader(e).getMessage(), e);
    }
  }

  /** Decodes a picture, and stretches it with the Lanczos filter. */
  public static Picture decode(byte[] file, String name, int channels, Extent extent) {
    return decode(file, name, channels, extent, Resize.LANCZOS);
  }

  /** Resizes {@code [height, width, sourceChannels]}: grey or RGB, perhaps followed by alpha. */
  public static Picture fromInterleaved(
      byte[] pixels,
      int height,
      int width,
      int sourceChannels,
      int channels,
      Extent extent,
      Resize resize) {
    if (Math.min(height, width) < 1
        || sourceChannels < 1
        || sourceChannels > 4
        || (long) height * width * sourceChannels != pixels.length) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "%d bytes are not an image of %d x %d x %d. Give height x width x 1 to 4 channels.",
              pixels.length,
              height,
              width,
              sourceChannels));
    }
    try {
      return PictureRows.interleaved(pixels, height, width, sourceChannels)
          .resized(channels, extent, resize);
    } catch (Unreadable e) {
      throw new InputException("An image cannot be used: " + e.getMessage(), e);
    }
  }
}
