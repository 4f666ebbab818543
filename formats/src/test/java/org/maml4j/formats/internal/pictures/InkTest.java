package org.maml4j.formats.internal.pictures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.maml4j.InputException;

class InkTest {
  private static final int SIDE = 32;

  /** Draws an F in a box of 4 x 7 strokes. */
  private static byte[] framedF(
      int height, int width, int left, int top, int stroke, int pen, int paper) {
    byte[] page = new byte[height * width];
    Arrays.fill(page, (byte) paper);
    for (int y = 0; y < 7 * stroke; y++) {
      int length = y / stroke == 0 ? 4 : y / stroke == 3 ? 3 : 1;
      int start = (top + y) * width + left;
      Arrays.fill(page, start, start + length * stroke, (byte) pen);
    }
    return framed(page, height, width);
  }

  private static byte[] framed(byte[] page, int height, int width) {
    return Pictures.fromInterleaved(page, height, width, 1, 1, Extent.square(SIDE), Resize.INK)
        .pixels();
  }

  @Property(tries = 25, seed = "1")
  void neitherPlaceSizeShadeNorThePagesShapeMatters(
      @ForAll @IntRange(max = 150) int left,
      @ForAll @IntRange(max = 600) int below,
      @ForAll @IntRange(min = 12, max = 30) int stroke,
      @ForAll @IntRange(max = 100) int pen,
      @ForAll @IntRange(min = 150, max = 255) int paper) {
    byte[] expected = framedF(200, 200, 60, 30, 20, 0, 255);
    byte[] actual = framedF(220 + below, 300, left, 5, stroke, pen, paper);
    assertThat(
            IntStream.range(0, actual.length)
                .map(i -> Math.abs((actual[i] & 255) - (expected[i] & 255)))
                .average()
                .orElseThrow())
        .isLessThan(2.5);
  }

  @Example
  void theInkIsCentredOnBlackAndFillsTheFrame() {
    byte[] image = framedF(105, 105, 3, 60, 5, 0, 255);
    double[] sums = new double[4];
    for (int i = 0; i < image.length; i++) {
      double ink = image[i] & 255;
      double x = i % SIDE - 15.5;
      double y = i / SIDE - 15.5;
      sums[0] += ink;
      sums[1] += ink * x;
      sums[2] += ink * y;
      sums[3] += ink * (x * x + y * y);
    }
    assertThat(image[0]).isZero();
    assertThat(Math.hypot(sums[1], sums[2]) / sums[0]).isLessThan(0.05);
    assertThat(Math.sqrt(sums[3] / sums[0])).isBetween(16 / 2.6, 16 / 1.8 + 0.1);
  }

  @Example
  void aBlackSpeckDoesNotHideAPencilsStroke() {
    byte[] page = new byte[200 * 200];
    Arrays.fill(page, (byte) 250);
    Arrays.fill(page, 100 * 200, 104 * 200, (byte) 190);
    byte[] clean = framed(page, 200, 200);
    page[60 * 200 + 70] = 0;
    byte[] dusty = framed(page, 200, 200);
    assertThat(
            IntStream.range(0, clean.length)
                .map(i -> Math.abs((clean[i] & 255) - (dusty[i] & 255))))
        .allMatch(difference -> difference < 10);
  }

  @Example
  void aSingleDotIsADrawing() {
    byte[] page = new byte[100];
    Arrays.fill(page, 1, 100, (byte) 255);
    assertThat(framed(page, 10, 10)[16 * SIDE + 16] & 255).isGreaterThan(155);
  }

  @Example
  void blankPagesAndNegativesAreRefused() {
    for (int[] shades : new int[][] {{255, 255}, {240, 255}, {255, 0}}) {
      assertThatThrownBy(() -> framedF(60, 60, 0, 0, 5, shades[0], shades[1]))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("no dark ink on light paper");
    }
  }
}
