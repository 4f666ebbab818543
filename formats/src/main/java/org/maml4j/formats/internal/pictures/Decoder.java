package org.maml4j.formats.internal.pictures;

import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;

/** Runs image readers within limits of size and memory. The pixels never depend on the heap. */
final class Decoder {
  private static final long MOST_PIXELS = 100_000_000;
  private static final int LONGEST_SIDE = 65_535;

  /** Of a longer side, only every second, third… pixel is kept for the filter. */
  private static final int LONGEST_WHOLE_SIDE = 4096;

  /** What 16-bit RGBA takes. */
  private static final int MOST_BYTES_PER_PIXEL = 8;

  private static final int BUDGET_KB =
      (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 2 / 1024);
  private static final Semaphore FREE_KB = new Semaphore(BUDGET_KB, true);

  private Decoder() {}

  static Picture decode(byte[] bytes, int channels, Extent extent, Resize resize)
      throws IOException {
    PictureFile file = PictureFile.of(bytes);
    requirePlausibleSize(file, bytes.length);
    int stepX = Math.toIntExact((file.width() - 1) / LONGEST_WHOLE_SIDE + 1);
    int stepY = Math.toIntExact((file.height() - 1) / LONGEST_WHOLE_SIDE + 1);
    long pixels = file.width() * file.height();
    long need =
        pixels / stepX / stepY * MOST_BYTES_PER_PIXEL + pixels * file.workingBytesPerPixel();
    int kilobytes = (int) Math.min(BUDGET_KB, need >> 10); // What needs more than all runs alone.
    ImageReader reader = file.newReader();
    FREE_KB.acquireUninterruptibly(kilobytes);
    try (ImageInputStream in = new ByteArrayImageInputStream(bytes)) {
      reader.setInput(in, false, true);
      ImageReadParam part = reader.getDefaultReadParam();
      part.setSourceSubsampling(stepX, stepY, 0, 0);
      Orientation held = file.orientation();
      Picture stored = file.read(reader, part).resized(channels, held.stored(extent), resize);
      return stored.with(held.upright(stored.pixels(), extent));
    } catch (RuntimeException e) {
      // Readers meet some damage with an index or argument out of range.
      throw new IOException(e);
    } finally {
      FREE_KB.release(kilobytes);
      reader.dispose();
    }
  }

  private static void requirePlausibleSize(PictureFile file, int length) throws Unreadable {
    long width = file.width();
    long height = file.height();
    if (Math.min(width, height) < 1) {
      throw Unreadable.damaged("its header claims " + width + " x " + height + " pixels");
    }
    if (Math.max(width, height) > LONGEST_SIDE || width * height > MOST_PIXELS) {
      throw new Unreadable(
          String.format(
              Locale.ROOT,
              "it claims %d x %d pixels, and the limits are %d megapixels and %d pixels a side."
                  + " Shrink it.",
              width,
              height,
              MOST_PIXELS / 1_000_000,
              LONGEST_SIDE));
    }
    if (width * height > (long) length * file.pixelsPerByte()) {
      throw Unreadable.overstated();
    }
  }
}
