package org.maml4j.formats.internal.pictures;

import com.twelvemonkeys.imageio.plugins.jpeg.JPEGImageReaderSpi;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.spi.IIORegistry;
import javax.imageio.spi.ImageReaderSpi;

/**
 * A JPEG that reaches its end marker. Its raw samples become colours by libjpeg's and Pillow's
 * formulas, because the reader's own conversion depends on the colour profiles of the system.
 */
final class JpegFile implements PictureFile {
  private static final int BASELINE = 0xC0;
  private static final int EXTENDED = 0xC1;
  private static final int PROGRESSIVE = 0xC2;
  private static final int FIRST_RESTART = 0xD0;
  private static final int START = 0xD8;
  private static final int END = 0xD9;
  private static final int SCAN = 0xDA;
  private static final int JFIF = 0xE0;
  private static final int EXIF = 0xE1;
  private static final int ADOBE = 0xEE;

  /** Encoders write about ten, and each costs a pass over the whole picture. */
  private static final int MOST_SCANS = 100;

  /** The warnings with which libjpeg goes on after it has lost pixels. */
  private static final Pattern LOSS =
      Pattern.compile("premature end|bad Huffman|instead of RST|Inconsistent progression");

  private static final ImageReaderSpi READERS = readers();

  private int width;
  private int height;
  private int components;
  private int scans;
  private boolean jfif;
  private boolean namedRgb;
  private int adobeTransform = -1;
  private Orientation orientation = Orientation.UPRIGHT;

  private JpegFile() {}

  /** Needs no service file, which a repacked jar or another class loader can hide. */
  private static ImageReaderSpi readers() {
    ImageReaderSpi readers = new JPEGImageReaderSpi();
    readers.onRegistration(IIORegistry.getDefaultInstance(), ImageReaderSpi.class);
    return readers;
  }

  static JpegFile of(byte[] file) throws Unreadable {
    JpegFile jpeg = new JpegFile();
    ByteBuffer bytes = ByteBuffer.wrap(file);
    int at = nextMarker(file, 2);
    while (Byte.toUnsignedInt(file[at]) != END) {
      int length = bytes.getChar(at + 1);
      jpeg.note(Byte.toUnsignedInt(file[at]), bytes.slice(at + 3, Math.max(0, length - 2)));
      at = nextMarker(file, at + 1 + length);
    }
    if (jpeg.scans == 0 || jpeg.scans > MOST_SCANS) {
      throw Unreadable.damaged("it has " + jpeg.scans + " scans");
    }
    return jpeg;
  }

  /** Skips coded data, padding and markers without a segment, and finds the next marker's code. */
  private static int nextMarker(byte[] file, int from) {
    for (int at = from + 1; ; at++) {
      if (file[at - 1] == (byte) 0xFF) {
        int code = Byte.toUnsignedInt(file[at]);
        if (code >= BASELINE && code != 0xFF && (code < FIRST_RESTART || code > START)) {
          return at;
        }
      }
    }
  }

  private void note(int marker, ByteBuffer segment) throws Unreadable {
    switch (marker) {
      case BASELINE, EXTENDED, PROGRESSIVE -> noteFrame(segment);
      case 0xC3, 0xC5, 0xC6, 0xC7, 0xC9, 0xCA, 0xCB, 0xCD, 0xCE, 0xCF, 0xF7 ->
          throw Unreadable.unsupported("a lossless, hierarchical or arithmetic-coded JPEG");
      case SCAN -> scans++;
      case JFIF -> jfif |= startsWith(segment, "JFIF");
      case EXIF -> {
        if (startsWith(segment, "Exif\0\0") && orientation.equals(Orientation.UPRIGHT)) {
          orientation = Orientation.fromExif(segment.position(6).slice());
        }
      }
      case ADOBE -> {
        if (startsWith(segment, "Adobe") && segment.limit() > 11) {
          adobeTransform = segment.get(11);
        }
      }
      default -> {}
    }
  }

  private void noteFrame(ByteBuffer frame) throws Unreadable {
    if (components != 0) {
      throw Unreadable.damaged("it has two frame headers");
    }
    height = frame.getChar(1);
    width = frame.getChar(3);
    components = frame.get(5);
    if (frame.get(0) != Byte.SIZE || (components != 1 && components != 3 && components != 4)) {
      throw Unreadable.unsupported(
          "a JPEG with " + components + " channels of " + frame.get(0) + " bits");
    }
    namedRgb = components == 3 && frame.get(6) == 'R' && frame.get(9) == 'G';
  }

  private static boolean startsWith(ByteBuffer segment, String text) {
    ByteBuffer start = segment.slice(0, Math.min(segment.limit(), text.length()));
    return start.equals(StandardCharsets.US_ASCII.encode(text));
  }

  @Override
  public long width() {
    return width;
  }

  @Override
  public long height() {
    return height;
  }

  /** A block of 8 × 8 pixels takes at least a bit. */
  @Override
  public int pixelsPerByte() {
    return 64 * Byte.SIZE;
  }

  /** Between scans, libjpeg keeps every coefficient. */
  @Override
  public int workingBytesPerPixel() {
    return scans > 1 ? components * Short.BYTES : 0;
  }

  @Override
  public Orientation orientation() {
    return orientation;
  }

  @Override
  public ImageReader newReader() throws IOException {
    return READERS.createReaderInstance();
  }

  @Override
  public PictureRows read(ImageReader reader, ImageReadParam part) throws IOException {
    List<String> warnings = new ArrayList<>();
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    Raster raster = reader.readRaster(0, part);
    for (String warning : warnings) {
      if (LOSS.matcher(warning).find()) {
        throw warning.contains("premature") ? Unreadable.overstated() : Unreadable.damaged(warning);
      }
    }
    return PictureRows.of(raster, colouring());
  }

  private PictureRows.Colouring colouring() {
    if (components == 1) {
      return (samples, at) -> PictureRows.rgb(samples[at], samples[at], samples[at]);
    }
    if (components == 3) {
      boolean plain = !jfif && (adobeTransform < 0 ? namedRgb : adobeTransform == 0);
      return plain ? JpegFile::plain : JpegFile::fromYcc;
    }
    // Adobe stores inks inverted, so that C, M and Y are red, green and blue.
    return adobeTransform > 0
        ? (samples, at) -> darkened(~fromYcc(samples, at), samples[at + 3])
        : (samples, at) -> darkened(plain(samples, at), samples[at + 3]);
  }

  private static int plain(int[] samples, int at) {
    return PictureRows.rgb(samples[at], samples[at + 1], samples[at + 2]);
  }

  private static int fromYcc(int[] samples, int at) {
    int luma = (samples[at] << 16) + 0x8000;
    int blue = samples[at + 1] - 128;
    int red = samples[at + 2] - 128;
    return PictureRows.rgb(
        clipped(luma + 91881 * red),
        clipped(luma - 22554 * blue - 46802 * red),
        clipped(luma + 116130 * blue));
  }

  private static int clipped(int fixedPoint) {
    return Math.max(0, Math.min(255, fixedPoint >> 16));
  }

  static int darkened(int colour, int light) {
    return PictureRows.rgb(
        (PictureRows.level(colour, 0) * light + 127) / 255,
        (PictureRows.level(colour, 1) * light + 127) / 255,
        (PictureRows.level(colour, 2) * light + 127) / 255);
  }
}
