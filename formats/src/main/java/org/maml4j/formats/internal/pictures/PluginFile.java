package org.maml4j.formats.internal.pictures;

import com.twelvemonkeys.imageio.plugins.pnm.PNMImageReaderSpi;
import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageReaderSpi;
import com.twelvemonkeys.imageio.plugins.webp.WebPImageReaderSpi;
import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.spi.ImageReaderSpi;
import javax.imageio.stream.ImageInputStream;

/** A WebP, TIFF or PNM, whose header is left to an ImageIO plugin. */
record PluginFile(
    ImageReaderSpi readers,
    long width,
    long height,
    int pixelsPerByte,
    int workingBytesPerPixel,
    Orientation orientation)
    implements PictureFile {
  /** A plain picture of any size can take a few bytes. */
  private static final int UNBOUNDED = Integer.MAX_VALUE;

  private static final int RIFF_BYTES = 12;
  private static final long MOST_TILE_PIXELS = 1 << 24;

  static PluginFile webp(byte[] file) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    long end = Integer.toUnsignedLong(bytes.getInt(4)) + 8;
    if (end > file.length) {
      throw Unreadable.cutShort();
    }
    Orientation orientation = Orientation.UPRIGHT;
    for (int at = RIFF_BYTES; at + 8 <= end; ) {
      ByteBuffer chunk = bytes.slice(at + 8, bytes.getInt(at + 4));
      if (new String(file, at, 4, StandardCharsets.ISO_8859_1).equals("EXIF")) {
        orientation = Orientation.fromExif(chunk.position(chunk.get(0) == 'E' ? 6 : 0).slice());
      }
      at += 8 + chunk.limit() + chunk.limit() % 2;
    }
    return of(new WebPImageReaderSpi(), file, UNBOUNDED, 16, orientation);
  }

  static PluginFile tiff(byte[] file) throws IOException {
    Orientation orientation = Orientation.fromExif(ByteBuffer.wrap(file));
    return of(new TIFFImageReaderSpi(), file, UNBOUNDED, 0, orientation);
  }

  static PluginFile pnm(byte[] file) throws IOException {
    return of(new PNMImageReaderSpi(), file, Byte.SIZE, 0, Orientation.UPRIGHT);
  }

  private static PluginFile of(
      ImageReaderSpi readers, byte[] file, int pixelsPerByte, int working, Orientation orientation)
      throws IOException {
    ImageReader reader = readers.createReaderInstance();
    try (ImageInputStream in = new ByteArrayImageInputStream(file)) {
      reader.setInput(in, false, true);
      long width = reader.getWidth(0);
      long height = reader.getHeight(0);
      if (reader.isImageTiled(0)
          && (long) reader.getTileWidth(0) * reader.getTileHeight(0)
              > Math.max(MOST_TILE_PIXELS, 2 * width * height)) {
        throw Unreadable.damaged("its tiles are larger than itself");
      }
      return new PluginFile(readers, width, height, pixelsPerByte, working, orientation);
    } catch (RuntimeException e) {
      throw new IOException(e);
    } finally {
      reader.dispose();
    }
  }

  @Override
  public ImageReader newReader() throws IOException {
    return readers.createReaderInstance();
  }

  @Override
  public PictureRows read(ImageReader reader, ImageReadParam part) throws IOException {
    BufferedImage image = reader.read(0, part);
    ColorModel model = image.getColorModel();
    int space = model.getColorSpace().getType();
    int bits = model.getComponentSize(0);
    if (space == ColorSpace.TYPE_CMYK && bits == Byte.SIZE && !model.hasAlpha()) {
      return PictureRows.of(
          image.getRaster(),
          (inks, at) ->
              JpegFile.darkened(
                  ~PictureRows.rgb(inks[at], inks[at + 1], inks[at + 2]), 255 - inks[at + 3]));
    }
    if (space != ColorSpace.TYPE_RGB && space != ColorSpace.TYPE_GRAY) {
      throw Unreadable.unsupported("in other colours than grey, RGB or plain CMYK");
    }
    if (bits > Short.SIZE
        || model.getTransferType() == DataBuffer.TYPE_SHORT
        || model.getTransferType() == DataBuffer.TYPE_FLOAT) {
      throw Unreadable.unsupported("made of signed, real or 32-bit numbers");
    }
    if (image.getRaster().getNumBands() > model.getNumComponents()) {
      throw Unreadable.unsupported("a picture with further channels");
    }
    image.coerceData(false);
    return PictureRows.of(image);
  }
}
