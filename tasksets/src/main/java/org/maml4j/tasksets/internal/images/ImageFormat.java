package org.maml4j.tasksets.internal.images;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.maml4j.InputException;
import org.maml4j.formats.internal.pictures.Extent;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.formats.internal.pictures.Pictures;
import org.maml4j.formats.internal.pictures.Resize;
import org.maml4j.tasksets.DataSpec;

/** Images of one byte a value, laid out as {@code [channel, height, width]}. */
public record ImageFormat(int channels, Extent extent, Resize resize) {
  public static final int LARGEST_SIZE = 512;

  /** Takes images that are stretched with the Lanczos filter. */
  public ImageFormat(int channels, Extent extent) {
    this(channels, extent, Resize.LANCZOS);
  }

  /** Takes square images. */
  public ImageFormat(int channels, int side) {
    this(channels, Extent.square(side));
  }

  /** Returns the format that a data set's declaration prefers. */
  public static ImageFormat of(DataSpec spec) {
    ToIntFunction<String> preferred =
        option -> (Integer) Objects.requireNonNull(spec.defaults().get(option)).value();
    return new ImageFormat(preferred.applyAsInt("channels"), preferred.applyAsInt("image-size"));
  }

  /** Returns a number of channels, or refuses it. */
  public static int checkedChannels(int channels) {
    if (channels != 1 && channels != 3) {
      throw new InputException("--channels is " + channels + ". Use 1 for grey or 3 for colour.");
    }
    return channels;
  }

  /** Refuses images that cannot be given quarter turns. */
  public void requireSquare() {
    if (!extent.isSquare()) {
      throw new InputException(
          "--image-size is %s, but characters get quarter turns, so they must be square. Give one number."
              .formatted(extent));
    }
  }

  /** Returns the side of square images, and refuses others. */
  public int size() {
    requireSquare();
    return extent.height();
  }

  /** Returns the bytes of one channel. */
  public int planeBytes() {
    return extent.area();
  }

  /** Returns the bytes of one image. */
  public int bytes() {
    return channels * planeBytes();
  }

  /** Decodes a picture's file to this format. */
  public Picture decode(byte[] file, String name) {
    return Pictures.decode(file, name, channels, extent, resize);
  }

  /** Brings {@code [height, width, sourceChannels]} to this format. */
  public Picture fromInterleaved(byte[] pixels, int height, int width, int sourceChannels) {
    return Pictures.fromInterleaved(
        pixels, height, width, sourceChannels, channels, extent, resize);
  }

  /** Returns a drawing that came to this format from dark ink on light paper, as light on dark. */
  public Picture lightOnDark(Picture drawing) {
    return resize.inverts() ? drawing : drawing.inverted();
  }

  /** Repeats a grey image in every channel. */
  public Picture fromGrey(Picture grey) {
    byte[] plane = grey.pixels();
    byte[] image = Arrays.copyOf(plane, bytes());
    for (int channel = 1; channel < channels; channel++) {
      System.arraycopy(plane, 0, image, channel * plane.length, plane.length);
    }
    return grey.with(image);
  }

  @Override
  public String toString() {
    return channels + "x" + extent + (resize == Resize.LANCZOS ? "" : "-" + resize);
  }
}
