package org.maml4j.formats.internal.pictures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected files come from make_pillow_files.py and make_picture_files.py. */
class PillowTest {
  private static byte[] resource(String path) throws IOException {
    try (InputStream in = PillowTest.class.getResourceAsStream(path)) {
      return in.readAllBytes();
    }
  }

  static byte[] picture(String name) throws IOException {
    return resource("/pictures/" + name);
  }

  private static void assertSeenAsByPillow(String name, int tolerance) throws IOException {
    assertSeenAsByPillow(name, Extent.square(10), picture(name + ".rgb"), tolerance);
  }

  private static void assertSeenAsByPillow(
      String name, Extent extent, byte[] expected, int tolerance) throws IOException {
    byte[] actual = Pictures.decode(picture(name), name, 3, extent).pixels();
    assertThat(actual).hasSameSizeAs(expected);
    for (int i = 0; i < expected.length; i++) {
      assertThat(actual[i] & 255).as("value %d", i).isCloseTo(expected[i] & 255, within(tolerance));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "one-bit,LANCZOS",
    "grey,LANCZOS",
    "palette,LANCZOS",
    "colour,LANCZOS",
    "transparent,LANCZOS",
    "specks,NEAREST"
  })
  void resizingEqualsPillowsToTheBit(String name, Resize resize) throws IOException {
    ByteArrayOutputStream resized = new ByteArrayOutputStream();
    for (int size : new int[] {7, 28, 40}) {
      resized.write(
          Pictures.decode(
                  resource("/pillow/" + name + ".png"), name, 1, Extent.square(size), resize)
              .pixels());
    }
    assertThat(resized.toByteArray()).isEqualTo(resource("/pillow/" + name + ".grey"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "grey.png",
        "colour.png",
        "palette.png",
        "one-bit.png",
        "deep-grey.png",
        "deep-alpha.png",
        "alpha.png",
        "grey-alpha.png",
        "palette-alpha.png",
        "colour-key.png",
        "grey-key.png",
        "four-bit-key.png",
        "really-png.jpg",
        "colour.bmp",
        "padded.bmp",
        "grey.bmp",
        "palette.bmp",
        "one-bit.bmp",
        "palette.gif",
        "transparent.gif",
        "animated.gif",
        "lossless.webp",
        "palette.webp",
        "alpha.webp",
        "turned.webp",
        "animated.webp",
        "plain.tiff",
        "lzw.tiff",
        "grey.tiff",
        "deep.tiff",
        "alpha.tiff",
        "palette.tiff",
        "fax.tiff",
        "cmyk.tiff",
        "turned.tiff",
        "pages.tiff",
        "colour.ppm",
        "grey.pgm",
        "deep.pgm",
        "one-bit.pbm",
        "text.pgm",
        "text.pbm",
        "fifteen.pgm",
        "ten-bit.pgm"
      })
  void losslessFilesEqualPillowsToTheBit(String name) throws IOException {
    assertSeenAsByPillow(name, 0);
  }

  /** Builds of libjpeg round differently. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "colour.JPG",
        "grey.jpg",
        "rgb.jpg",
        "cmyk.jpg",
        "ycck.jpg",
        "progressive.jpg",
        "restarts.jpg",
        "broken-profile.jpg",
        "trailer.jpg",
        "really-jpeg.png",
        "jpeg.tiff"
      })
  void jpegsAreWithinALevelOfPillows(String name) throws IOException {
    assertSeenAsByPillow(name, 1);
  }

  @Test
  void exifTurnsPicturesUpright() throws IOException {
    for (int orientation = 1; orientation <= 8; orientation++) {
      assertSeenAsByPillow("turned-" + orientation + ".jpg", 1);
    }
    assertSeenAsByPillow("turned.png", 1);
  }

  @Test
  void rawPixelsAreResizedLikeAFile() throws IOException {
    byte[] bmp = picture("colour.bmp"); // 26 x 19; rows of 80 bytes from the bottom up, in BGR.
    byte[] pixels = new byte[19 * 26 * 3];
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = bmp[54 + (18 - i / 78) * 80 + i % 78 / 3 * 3 + 2 - i % 3];
    }
    assertThat(
            Pictures.fromInterleaved(pixels, 19, 26, 3, 3, Extent.square(10), Resize.LANCZOS)
                .pixels())
        .isEqualTo(picture("colour.bmp.rgb"));
    assertThat(
            Pictures.fromInterleaved(
                    new byte[] {1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12},
                    2,
                    2,
                    3,
                    3,
                    Extent.square(2),
                    Resize.LANCZOS)
                .pixels())
        .containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
  }

  @Test
  void aGifsFrameLiesOnAWhiteSheet() throws IOException {
    byte[] gif = picture("palette.gif");
    ByteBuffer.wrap(gif).order(ByteOrder.LITTLE_ENDIAN).putChar(6, (char) 30).putChar(8, (char) 30);
    byte[] sheet = Pictures.decode(gif, "sheet", 1, Extent.square(30)).pixels();
    for (int i = 0; i < sheet.length; i++) {
      assertThat(sheet[i] == (byte) 255).as("pixel %d", i).isEqualTo(i % 30 >= 26 || i / 30 >= 19);
    }
  }

  /** The plugins enlarge the colour planes, and scale an odd range, more simply than Pillow. */
  @Test
  void lossyWebpAndOddRangesAreCloseToPillows() throws IOException {
    assertSeenAsByPillow("lossy.webp", 5);
    assertSeenAsByPillow("lossy-alpha.webp", 5);
    assertSeenAsByPillow("hundred.ppm", 1);
  }

  @Test
  void aPictureHasOneHashInAnyLosslessFormatAndSize() throws IOException {
    long hash = Pictures.decode(picture("colour.png"), "", 3, Extent.square(10)).hash();
    for (String name : List.of("colour.bmp", "lossless.webp", "lzw.tiff", "colour.ppm")) {
      assertThat(Pictures.decode(picture(name), name, 1, Extent.square(7)).hash())
          .as(name)
          .isEqualTo(hash);
    }
    assertThat(Pictures.decode(picture("grey.png"), "", 3, Extent.square(10)).hash())
        .isNotEqualTo(hash);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "colour.png",
        "turned-2.jpg",
        "turned-5.jpg",
        "turned-6.jpg",
        "turned-7.jpg",
        "turned-8.jpg"
      })
  void anOblongExtentEqualsPillows(String name) throws IOException {
    assertSeenAsByPillow(name, new Extent(6, 9), picture(name + ".6x9.rgb"), 1);
  }
}
