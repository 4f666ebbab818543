package org.maml4j.formats.internal.pictures;

import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.util.Arrays;
import java.util.function.BiFunction;

/**
 * A picture that is read a row at a time, so that no second copy of it is ever held.
 *
 * @param deep whether the colours are the upper bytes of longer samples
 */
record PictureRows(int width, int height, Source source, boolean deep) {
  private static final int WHITE = 0xFFFFFF;
  private static final int FEWEST_HASHED = 16;

  /** The bits of a colour of which a level of 64 or more has some. */
  private static final int BRIGHT = 0xC0C0C0;

  PictureRows(int width, int height, Source source) {
    this(width, height, source, false);
  }

  /** Gives a row's opaque colours as {@code 0xRRGGBB}. */
  @FunctionalInterface
  interface Source {
    void read(int y, int[] colours);
  }

  /** Gives the colour of the pixel whose samples start at an index. */
  @FunctionalInterface
  interface Colouring {
    int at(int[] samples, int index);
  }

  static PictureRows of(Raster raster, Colouring colouring) {
    int width = raster.getWidth();
    int bands = raster.getNumBands();
    int[] samples = new int[width * bands];
    return new PictureRows(
        width,
        raster.getHeight(),
        (y, colours) -> {
          raster.getPixels(raster.getMinX(), raster.getMinY() + y, width, 1, samples);
          for (int x = 0; x < width; x++) {
            colours[x] = colouring.at(samples, x * bands);
          }
        });
  }

  /** Reads raw samples, because {@code getRGB} would brighten grey levels by a gamma curve. */
  static PictureRows of(BufferedImage image) {
    ColorModel model = image.getColorModel();
    if (model instanceof IndexColorModel palette) {
      return of(image.getRaster(), (samples, at) -> onWhite(palette.getRGB(samples[at])));
    }
    if (model instanceof DirectColorModel packed) {
      return of(
          image.getRaster(),
          (samples, at) -> onWhite(packed.getRGB(packed.getDataElement(samples, at))));
    }
    int bands = image.getRaster().getNumBands();
    int extraBits = model.getComponentSize(0) - Byte.SIZE;
    PictureRows rows =
        of(image.getRaster(), (samples, at) -> colour(samples, at, bands, extraBits));
    return new PictureRows(rows.width, rows.height, rows.source, extraBits > 0);
  }

  static PictureRows interleaved(byte[] pixels, int height, int width, int bands) {
    int[] samples = new int[width * bands];
    return new PictureRows(
        width,
        height,
        (y, colours) -> {
          Arrays.setAll(samples, i -> Byte.toUnsignedInt(pixels[y * samples.length + i]));
          Arrays.setAll(colours, x -> colour(samples, x * bands, bands, 0));
        });
  }

  /** One or two bands are grey; the second of two and the fourth of four is alpha. */
  private static int colour(int[] samples, int at, int bands, int extraBits) {
    int step = bands < 3 ? 0 : 1;
    int alpha = bands % 2 == 0 ? samples[at + bands - 1] >> extraBits : 255;
    int red = samples[at] >> extraBits;
    int green = samples[at + step] >> extraBits;
    int blue = samples[at + 2 * step] >> extraBits;
    return onWhite((alpha << 24) | rgb(red, green, blue));
  }

  static int rgb(int red, int green, int blue) {
    return (red << 16) | (green << 8) | blue;
  }

  /** Returns the red (0), green (1) or blue (2) of a colour. */
  static int level(int colour, int channel) {
    return (colour >> (16 - 8 * channel)) & 255;
  }

  private static int onWhite(int argb) {
    int alpha = argb >>> 24;
    if (alpha == 255) {
      return argb & WHITE;
    }
    int paper = 255 * (255 - alpha) + 127;
    return rgb(
        (level(argb, 0) * alpha + paper) / 255,
        (level(argb, 1) * alpha + paper) / 255,
        (level(argb, 2) * alpha + paper) / 255);
  }

  /** ITU-R 601 luma, in Pillow's fixed point. */
  private static int luma(int colour) {
    return (level(colour, 0) * 19595 + level(colour, 1) * 38470 + level(colour, 2) * 7471 + 0x8000)
        >> 16;
  }

  /** Lays this picture on a white sheet, which grows to hold it. */
  PictureRows onSheet(int sheetWidth, int sheetHeight, int left, int top) {
    int[] own = new int[width];
    return new PictureRows(
        Math.max(sheetWidth, left + width),
        Math.max(sheetHeight, top + height),
        (y, colours) -> {
          Arrays.fill(colours, WHITE);
          if (y >= top && y < top + height) {
            source.read(y - top, own);
            System.arraycopy(own, 0, colours, left, width);
          }
        });
  }

  /** Returns {@code [channel, height, width]}, with one channel for grey or three for RGB. */
  Picture resized(int channels, Extent extent, Resize resize) throws Unreadable {
    if (resize != Resize.INK) {
      return stretched(
          channels, extent, resize == Resize.NEAREST ? LineFilter::nearest : Lanczos::of);
    }
    Extent size = Ink.page(height, width);
    Picture page = stretched(1, size, Lanczos::of);
    return page.with(new Ink(page.pixels(), size.width()).framed(channels, extent));
  }

  private Picture stretched(
      int channels, Extent extent, BiFunction<Integer, Integer, LineFilter> filter) {
    int newWidth = extent.width();
    LineFilter across = filter.apply(width, newWidth);
    int[] colours = new int[width];
    byte[] row = new byte[width];
    byte[] columns = new byte[channels * newWidth * height]; // [channel, x, y]
    long hash = width;
    int bits = 0;
    for (int y = 0; y < height; y++) {
      source.read(y, colours);
      for (int colour : colours) {
        hash = mixed(hash, colour);
        bits |= colour;
      }
      for (int channel = 0; channel < channels; channel++) {
        for (int x = 0; x < width; x++) {
          row[x] = (byte) (channels == 1 ? luma(colours[x]) : level(colours[x], channel));
        }
        across.resize(row, 0, columns, channel * newWidth * height + y, height);
      }
    }
    LineFilter down = filter.apply(height, extent.height());
    byte[] image = new byte[channels * extent.area()];
    for (int channel = 0; channel < channels; channel++) {
      for (int x = 0; x < newWidth; x++) {
        down.resize(
            columns,
            (channel * newWidth + x) * height,
            image,
            channel * extent.area() + x,
            newWidth);
      }
    }
    return new Picture(
        image,
        (long) width * height < FEWEST_HASHED ? Picture.TOO_SMALL : hash,
        deep && (bits & BRIGHT) == 0);
  }

  /** Checkpoints hold these hashes, so the formula must stay. */
  private static long mixed(long hash, int colour) {
    long product = (hash + colour + 1) * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 29);
  }
}
