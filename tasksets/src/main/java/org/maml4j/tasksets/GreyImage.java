package org.maml4j.tasksets;

import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** A picture of one byte a pixel, with 0 for black. */
final class GreyImage {
  private static final long MAX_PIXELS = 1 << 22;

  private final BufferedImage image;

  private GreyImage(BufferedImage image) {
    this.image = image;
  }

  /** Decodes a PNG of any depth and colour type. */
  static GreyImage fromPng(byte[] file) throws IOException {
    ImageReader reader = ImageIO.getImageReadersByFormatName("png").next();
    // ImageIO.read would copy each stream to a temporary file.
    try (ImageInputStream in = new MemoryCacheImageInputStream(new ByteArrayInputStream(file))) {
      reader.setInput(in, true, true);
      if ((long) reader.getWidth(0) * reader.getHeight(0) > MAX_PIXELS) {
        throw new IOException(
            "it claims " + reader.getWidth(0) + " x " + reader.getHeight(0) + " pixels");
      }
      return new GreyImage(reader.read(0));
    } catch (RuntimeException e) {
      // The JDK's reader meets some damage with an index or argument out of range.
      throw new IOException(Causes.of(e), e);
    } finally {
      reader.dispose();
    }
  }

  byte[] resized(Lanczos filter) {
    return filter.resize(pixels(), image.getWidth(), image.getHeight());
  }

  private byte[] pixels() {
    int width = image.getWidth();
    int height = image.getHeight();
    int bands = image.getRaster().getNumBands();
    // Raw samples, because getRGB would bend grey levels by a gamma curve.
    int[] samples = image.getRaster().getPixels(0, 0, width, height, (int[]) null);
    byte[] grey = new byte[width * height];
    if (image.getColorModel() instanceof IndexColorModel palette) {
      byte[] levels = new byte[1 << palette.getPixelSize()];
      for (int i = 0; i < levels.length; i++) {
        levels[i] =
            onWhite(
                luma(palette.getRed(i), palette.getGreen(i), palette.getBlue(i)),
                palette.getAlpha(i));
      }
      for (int i = 0; i < grey.length; i++) {
        grey[i] = levels[samples[i]];
      }
      return grey;
    }
    int extraBits = image.getColorModel().getComponentSize(0) - Byte.SIZE;
    for (int i = 0; i < samples.length; i++) {
      samples[i] >>= extraBits;
    }
    boolean hasAlpha = image.getColorModel().hasAlpha();
    for (int i = 0; i < grey.length; i++) {
      int at = i * bands;
      int level = bands < 3 ? samples[at] : luma(samples[at], samples[at + 1], samples[at + 2]);
      grey[i] = onWhite(level, hasAlpha ? samples[at + bands - 1] : 255);
    }
    return grey;
  }

  /** ITU-R 601 luma, in Pillow's fixed point. */
  private static int luma(int red, int green, int blue) {
    return (red * 19595 + green * 38470 + blue * 7471 + 0x8000) >> 16;
  }

  private static byte onWhite(int level, int alpha) {
    return (byte) ((level * alpha + 255 * (255 - alpha) + 127) / 255);
  }
}
