package org.maml4j.experiments;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.options.ConfigFile;

class ConfigFileTest {
  private static final Map<String, Object> EXPECTED =
      Map.of(
          "meta-lr",
          0.003,
          "iterations",
          60000,
          "betas",
          List.of(0.5, 0.9),
          "tag",
          "café",
          "offline",
          true);

  @TempDir Path dir;

  private Config read(String name, String text, Charset charset) throws IOException {
    return Config.read(Files.write(dir.resolve(name), text.getBytes(charset)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252"})
  void yamlIsReadAsPeopleSaveIt(String encoding) throws IOException {
    String text =
        "# A comment\r\n"
            + "---\r\n"
            + "meta_lr: 3e-3  # another\r\n"
            + "ITERATIONS: 60_000\r\n"
            + "betas:\r\n"
            + "  - .5\r\n"
            + "  - 0.9\r\n\r\n"
            + "--tag: café\r\n"
            + "offline: yes\r\n"
            + "seed:\r\n"
            + "adapt: []\r\n";
    String mark = encoding.startsWith("UTF") ? "\uFEFF" : "";
    assertThat(read("a.yml", mark + text, Charset.forName(encoding)).toMap()).isEqualTo(EXPECTED);
  }

  @Test
  void noBreakSpacesAreSpacesAndNanIsRefusedByItsOption() throws IOException {
    Path copied = Files.writeString(dir.resolve("copied.yaml"), "shots:\u00A03\nseed:\u00A07\n");
    assertThat(Config.read(copied)).isEqualTo(Config.defaults().with("shots", 3).with("seed", 7));
    Path dumped = Files.writeString(dir.resolve("dumped.json"), "{\"meta_lr\": NaN}");
    assertThatThrownBy(() -> Config.read(dumped)).hasMessageContaining("--meta-lr is \"NaN\"");
  }

  @Test
  void jsonIsReadWithTabsCommentsAndATrailingComma() throws IOException {
    String text =
        "\uFEFF{\r\n\t\"metaLr\": 3e-3, // why\r\n\t\"iterations\": 6e4, \"betas\": [0.5, 0.9],"
            + " \"tag\": \"café\", \"offline\": true, \"seed\": null,\r\n}";
    assertThat(read("config.txt", text, UTF_8).toMap()).isEqualTo(EXPECTED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "007", "1.10", "1e3", "2026-12-25", "1_0"})
  void aTagStaysAsItWasTyped(String tag) throws IOException {
    assertThat(read("a.yaml", "seed: 010\ntag: " + tag, UTF_8).toMap())
        .isEqualTo(Map.of("tag", tag, "seed", 10L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          meta-rl: 1 | Did you mean "meta-lr"
          meta-lr: 1;meta_lr: 2 | set twice
          ways: 5;ways: 6 | Duplicate field
          meta-lr: 0,003 | "0,003", but must be a number
          ways: [5, 20] | sweep --grid
          train:;  ways: 5 | top level
          no-adapt: *.normalize.* | needs quotes
          ways: 5;---;ways: 6 | second document
          ways = 5 | must map
          ways: 5;  shots: 1 | near line
          """)
  void aMistakeIsNamedWithItsFile(String lines, String message) {
    assertThatThrownBy(() -> read("wrong.yaml", lines.replace(';', '\n'), UTF_8))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("wrong.yaml", message);
  }

  @Property(tries = 300, seed = "3")
  void anyTextIsReadOrRefusedByName(
      @ForAll
          @Chars({'{', '}', '[', ']', ':', ',', ' ', '\n', '-', '"', '*', '&', '!', '1', '?', '\0'})
          @StringLength(max = 12)
          String text)
      throws IOException {
    Path file = Files.writeString(Files.createTempFile("config", ".txt"), text);
    try {
      // These signs spell no option's name.
      assertThat(Config.read(file).toMap()).isEmpty();
    } catch (InputException e) {
      assertThat(e).hasMessageContaining(file.toString());
    } finally {
      Files.delete(file);
    }
  }

  @Test
  void everyPresetResolvesAndAnUnknownOneListsTheOthers() {
    for (String name : ConfigFile.presetNames()) {
      assertThat(Config.preset(name).resolved().toMap())
          .containsAllEntriesOf(Config.preset(name).toMap());
    }
    assertThatThrownBy(() -> Config.preset("omniglot")).hasMessageContaining("omniglot-5w1s");
  }

  @Test
  void optionsOnTopWinAndDropWhatTheyMakePointless() {
    Config base = Config.of(Map.of("optimizer", "sgd", "momentum", 0.9, "shots", 1));
    assertThat(base.with(Config.of(Map.of("momentum", 0.5))).toMap())
        .isEqualTo(Map.of("optimizer", "sgd", "momentum", 0.5, "shots", 1));
    assertThat(base.with(Config.of(Map.of("optimizer", "adam"))).toMap())
        .isEqualTo(Map.of("optimizer", "adam", "shots", 1));
    Config mistaken = Config.of(Map.of("momentum", 0.9));
    assertThatThrownBy(() -> mistaken.with(Config.of(Map.of("shots", 2))).resolved())
        .hasMessageContaining("no effect");
  }

  @Test
  void aRunsOptionsLeadToItAndItsDefaultsFollowWhatIsOnTop() {
    Config where = Config.of(Map.of("runs-dir", dir));
    Config given =
        Config.of(
            Map.of(
                "data-dir",
                dir,
                "offline",
                true,
                "shots",
                1,
                "width",
                4,
                "iterations",
                1,
                "valid-tasks",
                0,
                "test-tasks",
                0));
    Result first = Experiments.train(given.with(where), new Listener() {});
    Config from = Config.fromRun(first.dir());
    assertThat(from.toMap()).containsEntry("dataset", "glyphs").doesNotContainKey("runs-dir");
    assertThat(Experiments.train(from.with(where)).signature()).isEqualTo(first.signature());
    assertThat(from.with("shots", 3).resolved().toMap()).containsEntry("queries", 3);
  }
}
