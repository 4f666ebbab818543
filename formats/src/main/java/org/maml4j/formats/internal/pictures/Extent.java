package org.maml4j.formats.internal.pictures;

/** The height and width of a picture, in pixels. */
public record Extent(int height, int width) {
  /** Returns a square's. */
  public static Extent square(int side) {
    return new Extent(side, side);
  }

  /** Tells whether the height is the width. */
  public boolean isSquare() {
    return height == width;
  }

  /** Counts the pixels. */
  public int area() {
    return height * width;
  }

  /** Returns the height, an x and the width. */
  @Override
  public String toString() {
    return height + "x" + width;
  }
}
