package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.tasksets.internal.datasets.Omniglot;
import org.maml4j.tasksets.internal.images.ImageStore;

class RealOmniglotTest {
  @TempDir static Path cache;
  private Path dataDir;

  @BeforeEach
  void needsOmniglot() {
    String folder = System.getenv("MAML_DATA_DIR");
    assumeTrue(
        folder != null && Files.isDirectory(Path.of(folder, "omniglot")),
        "MAML_DATA_DIR does not hold omniglot/");
    dataDir = Path.of(folder);
  }

  private Tasksets.Builder builder() {
    return Tasksets.omniglot(dataDir).offline(true).cacheDir(cache);
  }

  @Test
  void decodedPixelsAreTheInverseOfPillows() throws IOException {
    Path golden = dataDir.resolve("../golden/omniglot-pixels.safetensors");
    assumeTrue(Files.exists(golden), "golden/omniglot-pixels.safetensors is not beside the data");
    byte[] file = Files.readAllBytes(golden);
    int headerLength = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt();
    JsonObject header =
        JsonParser.parseString(new String(file, 8, headerLength, StandardCharsets.UTF_8))
            .getAsJsonObject();
    header.remove("__metadata__");
    assertThat(header.keySet()).hasSize(50);
    List<String> names = builder().open().classNames();
    ImageStore store = new Omniglot(dataDir, Omniglot.PUBLISHED).images(builder().loading());
    for (String key : header.keySet()) { // Such as Angelic/character01/0965_01.png.
      int start =
          8
              + headerLength
              + header.getAsJsonObject(key).getAsJsonArray("data_offsets").get(0).getAsInt();
      byte[] expected = new byte[784];
      for (int i = 0; i < expected.length; i++) {
        expected[i] = (byte) (255 - Byte.toUnsignedInt(file[start + i]));
      }
      int drawing = Integer.parseInt(key.substring(key.length() - 6, key.length() - 4)) - 1;
      byte[] actual = new byte[784];
      store.copy(names.indexOf(key.substring(0, key.lastIndexOf('/'))), drawing, actual, 0);
      assertThat(actual).as(key).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"TRAIN,train,1028", "VALIDATION,val,172", "TEST,test,423"})
  void theVinyalsSplitIsThatOfThePublishedLists(Split split, String name, int size)
      throws IOException {
    Path list = dataDir.resolve("omniglot/vinyals/" + name + ".txt");
    assumeTrue(Files.exists(list), "MAML_DATA_DIR does not hold omniglot/vinyals/");
    Tasksets data = builder().splitScheme("vinyals").open();
    assertThat(data.split(split).classes().stream().map(data.classNames()::get))
        .hasSize(size)
        .isEqualTo(
            Files.readAllLines(list).stream()
                .map(line -> line.substring(0, line.lastIndexOf("/rot")))
                .distinct()
                .sorted()
                .toList());
  }

  @Test
  void lakesSplitTestsOnTheEvaluationZipAndOnNothingElse() throws IOException {
    Path zip = dataDir.resolve("omniglot/images_evaluation.zip");
    assumeTrue(Files.exists(zip), "MAML_DATA_DIR holds Omniglot unpacked");
    Tasksets data = builder().splitScheme("lake").open();
    try (ZipFile files = new ZipFile(zip.toFile())) {
      assertThat(data.test().classes().stream().map(data.classNames()::get))
          .hasSize(659)
          .containsOnlyOnceElementsOf(
              files.stream()
                  .map(ZipEntry::getName)
                  .filter(name -> name.endsWith(".png"))
                  .map(name -> name.replaceFirst("(?:.*/)?([^/]+/[^/]+)/[^/]+", "$1"))
                  .distinct()
                  .toList());
    }
    assertThat(data.validation().classes()).hasSize(172);
    Tasksets all = builder().splitScheme("lake-all").open();
    assertThat(all.test().classes()).isEqualTo(data.test().classes());
    assertThat(all.train().classes()).hasSize(964);
    assertThatThrownBy(() -> all.validation().task(0)).hasMessageContaining("in another way");
  }

  @Test
  void glyphsAreAboutAsHardForRawPixels() {
    double omniglot = PlainImages.nearestNeighbourAccuracy(builder().shots(1).open().train(), 1000);
    double glyphs =
        PlainImages.nearestNeighbourAccuracy(Tasksets.glyphs().shots(1).open().train(), 1000);
    assertThat(glyphs).isBetween(omniglot - 0.05, omniglot + 0.05);
  }

  @Test
  void impossibleRequestsNameTheNumbers() {
    assertThatThrownBy(() -> builder().shots(15).open())
        .hasMessageContaining("has 20 images, but 15 shots and 15 queries need 30");
    assertThatThrownBy(builder().ways(200).open()::validation)
        .hasMessageContaining("100 classes, but 200 ways");
  }
}
