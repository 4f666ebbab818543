package org.maml4j.formats.internal.pictures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.maml4j.formats.internal.pictures.PillowTest.picture;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.InputException;

class PictureLimitsTest {
  private static void assertRefused(byte[] file, String cause) {
    assertThatThrownBy(() -> Pictures.decode(file, "birds/heron", 3, Extent.square(10)))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("birds/heron")
        .hasMessageContaining(cause);
  }

  private static int find(byte[] file, String text) {
    return new String(file, StandardCharsets.ISO_8859_1).indexOf(text);
  }

  /** Returns the picture with another width and height in its header. */
  private static byte[] claiming(String name, int side) throws IOException {
    byte[] file = picture(name);
    ByteBuffer big = ByteBuffer.wrap(file);
    ByteBuffer little = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    int both = side << 16 | side;
    switch (name) {
      case "colour.png" -> {
        big.putInt(16, side).putInt(20, side);
        CRC32 checksum = new CRC32();
        checksum.update(file, 12, 17);
        big.putInt(29, (int) checksum.getValue());
      }
      case "colour.bmp" -> little.putInt(18, side).putInt(22, side);
      case "palette.gif" -> little.putInt(6, both).putInt(find(file, ",\0\0\0\0") + 5, both);
      case "progressive.jpg" -> big.putInt(find(file, "\377\302") + 5, both);
      default -> big.putInt(find(file, "\377\300") + 5, both);
    }
    return file;
  }

  @ParameterizedTest
  @ValueSource(strings = {"colour.png", "colour.JPG", "progressive.jpg", "palette.gif"})
  void moreThanAHundredMegapixelsAreRefused(String name) throws IOException {
    assertRefused(
        claiming(name, 10_001), "10001 x 10001 pixels, and the limits are 100 megapixels");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"colour.png", "colour.JPG", "progressive.jpg", "palette.gif", "colour.bmp"})
  void aHeaderThatClaimsMoreThanTheFileHoldsIsRefused(String name) throws IOException {
    assertRefused(claiming(name, 10_000), "claims more than the file holds");
    assertRefused(claiming(name, 60), "damaged");
  }

  @Test
  void aJpegThatWasCutAndGivenAnEndMarkerIsRefused() throws IOException {
    byte[] whole = picture("colour.JPG");
    byte[] cut = Arrays.copyOf(whole, whole.length - 20);
    System.arraycopy(whole, whole.length - 2, cut, cut.length - 2, 2);
    assertRefused(cut, "claims more than the file holds");
  }

  @Test
  void aFlippedBitInAPngIsNoticed() throws IOException {
    byte[] file = picture("palette.png");
    file[find(file, "PLTE") + 6] ^= 64;
    assertRefused(file, "checksum");
  }

  @Test
  void theLimitsHoldForFormatsOfPlugins() throws IOException {
    String limit = "10001 x 10001 pixels, and the limits are 100 megapixels";
    assertRefused("P5 10001 10001 255 x".getBytes(StandardCharsets.US_ASCII), limit);
    assertRefused("P5 9000 9000 255 x".getBytes(StandardCharsets.US_ASCII), "claims more than");
    byte[] webp = picture("lossless.webp");
    ByteBuffer.wrap(webp).order(ByteOrder.LITTLE_ENDIAN).putInt(21, 10_000 << 14 | 10_000);
    assertRefused(webp, limit);
    byte[] tiff = picture("plain.tiff"); // Its first two entries are the width and the height.
    ByteBuffer.wrap(tiff).order(ByteOrder.LITTLE_ENDIAN).putInt(18, 10_001).putInt(30, 10_001);
    assertRefused(tiff, limit);
    assertRefused(picture("real.tiff"), "real or 32-bit numbers");
  }

  @Test
  void whatIsNoPictureIsDescribed() {
    assertRefused(new byte[0], "it is empty");
    assertRefused("\0\0\0\30ftypheic\0\0\0\0".getBytes(StandardCharsets.US_ASCII), "HEIC");
    assertRefused(
        "\n<!DOCTYPE html>".getBytes(StandardCharsets.US_ASCII), "not PNG, JPEG, BMP, GIF, WebP");
    assertRefused(new byte[40], "not PNG, JPEG, BMP, GIF, WebP");
  }

  @Test
  void imagesAreKnownByTheirExtensionInAnyCase() {
    assertThat(List.of("a.JPG", "a.b.Jpeg", "IMG_1.HEIC")).allMatch(Pictures::isImageName);
    assertThat(List.of("png", "a.png.txt", "Thumbs.db")).noneMatch(Pictures::isImageName);
  }

  @ParameterizedTest
  @ValueSource(strings = {"png", "jpeg", "bmp", "gif"})
  void aPictureThatIsThinnedKeepsItsLayout(String format) throws IOException {
    BufferedImage wide = new BufferedImage(9000, 8, BufferedImage.TYPE_BYTE_GRAY);
    int[] light = new int[4500 * 8];
    Arrays.fill(light, 200);
    wide.getRaster().setPixels(4500, 0, 4500, 8, light);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    ImageIO.write(wide, format, file);
    byte[] image = Pictures.decode(file.toByteArray(), format, 1, Extent.square(16)).pixels();
    assertThat(Arrays.copyOfRange(image, 0, 5)).containsOnly(0);
    assertThat(Arrays.copyOfRange(image, 251, 256)).containsOnly((byte) 200);
  }

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.of(
        "colour.png",
        "palette-alpha.png",
        "turned-6.jpg",
        "progressive.jpg",
        "cmyk.jpg",
        "colour.bmp",
        "palette.bmp",
        "transparent.gif",
        "lossless.webp",
        "lossy.webp",
        "plain.tiff",
        "lzw.tiff",
        "colour.ppm");
  }

  @Property(tries = 200, seed = "4")
  void aFileThatIsCutShortIsRefused(
      @ForAll("names") String name, @ForAll @IntRange(max = 98) int percent) throws IOException {
    byte[] whole = picture(name);
    assertRefused(Arrays.copyOf(whole, whole.length * percent / 100), "not a readable image");
  }

  @Property(tries = 400, seed = "5")
  void damageGivesAPictureOrAMessageAndNothingElse(
      @ForAll("names") String name,
      @ForAll @Size(min = 1, max = 4) List<@IntRange(max = 700) Integer> places,
      @ForAll byte value)
      throws IOException {
    byte[] file = picture(name);
    places.forEach(place -> file[place % file.length] = value);
    try {
      assertThat(Pictures.decode(file, name, 3, Extent.square(10)).pixels()).hasSize(300);
    } catch (InputException refused) {
      assertThat(refused.getMessage()).startsWith(name).endsWith(".").hasLineCount(1);
    }
  }
}
