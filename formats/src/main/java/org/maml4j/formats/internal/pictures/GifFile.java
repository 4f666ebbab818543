package org.maml4j.formats.internal.pictures;

import com.twelvemonkeys.imageio.util.ProgressListenerBase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;

/** A GIF's first frame, which lies at {@code left} and {@code top} on a sheet of the given size. */
record GifFile(long width, long height, int left, int top) implements PictureFile {
  private static final int HEADER_BYTES = 13;

  static GifFile of(byte[] file) throws Unreadable {
    ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    boolean hasPalette = file[10] < 0;
    int at = HEADER_BYTES + (hasPalette ? 3 * (2 << (file[10] & 7)) : 0);
    while (file[at] == '!') { // An extension: a label, then blocks that start with their length.
      at += 2;
      while (file[at] != 0) {
        at += 1 + Byte.toUnsignedInt(file[at]);
      }
      at++;
    }
    if (file[at] != ',') {
      throw Unreadable.damaged("it has no frame");
    }
    int left = bytes.getChar(at + 1);
    int top = bytes.getChar(at + 3);
    return new GifFile(
        Math.max(bytes.getChar(6), left + bytes.getChar(at + 5)),
        Math.max(bytes.getChar(8), top + bytes.getChar(at + 7)),
        left,
        top);
  }

  /** A code of 12 bits stands for at most 4,096 pixels. */
  @Override
  public int pixelsPerByte() {
    return 4096 * Byte.SIZE / 12;
  }

  @Override
  public ImageReader newReader() {
    return ImageIO.getImageReadersByFormatName("gif").next();
  }

  @Override
  public PictureRows read(ImageReader reader, ImageReadParam part) throws IOException {
    Completion completion = new Completion();
    reader.addIIOReadProgressListener(completion);
    PictureRows frame = PictureRows.of(reader.read(0, part));
    if (completion.percent < 100) {
      throw Unreadable.overstated();
    }
    int stepX = part.getSourceXSubsampling();
    int stepY = part.getSourceYSubsampling();
    return frame.onSheet((int) width / stepX, (int) height / stepY, left / stepX, top / stepY);
  }

  /** The reader's progress is its only sign that the data ended before the last row. */
  private static final class Completion extends ProgressListenerBase {
    private float percent;

    @Override
    public void imageProgress(ImageReader reader, float done) {
      percent = done;
    }
  }
}
