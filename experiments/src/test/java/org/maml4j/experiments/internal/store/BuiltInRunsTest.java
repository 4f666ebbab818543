package org.maml4j.experiments.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.run.OwnState;
import org.maml4j.formats.internal.files.AtomicFile;

class BuiltInRunsTest {
  private static final Path SOURCE =
      Path.of("src/main/resources/org/maml4j/experiments/internal/store/omniglot");

  @TempDir Path cache;

  /**
   * With -Dbundle=RUN, replaces the built-in run by that one, less its paths and what only training
   * needs.
   */
  @Test
  @EnabledIfSystemProperty(named = "bundle", matches = ".+")
  void aRunIsBundled() throws IOException {
    RunFolder run = new RunFolder(Path.of(System.getProperty("bundle")));
    Checkpoint last = Checkpoint.read(run.locate(RunFolder.LAST));
    Checkpoint.Origin was = last.origin();
    Checkpoint.Origin origin =
        new Checkpoint.Origin(
            was.signature(),
            portable(run.options()),
            was.fingerprints(),
            was.versions(),
            was.network(),
            was.classes(),
            was.encoding());
    RunFolder bundled = new RunFolder(SOURCE);
    Checkpoint small =
        new Checkpoint(
            origin, last.iteration(), OwnState.forTesting(last.weights(), Map.of()), null, null);
    AtomicFile.write(bundled.checkpoints().file(RunFolder.LAST), small.toSafetensors()::writeTo);
    bundled.describe(origin, portable(run.given()));
    for (String name : List.of(RunFolder.HISTORY, RunFolder.STATUS)) {
      Files.copy(
          run.dir().resolve(name), SOURCE.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }
    assertThat(bundled.signature()).isEqualTo(run.signature());
  }

  private static Map<String, Object> portable(Map<String, Object> options) {
    Map<String, Object> kept = new LinkedHashMap<>(options);
    kept.keySet().removeIf(name -> Options.named(name).role() == Role.ENVIRONMENT);
    return kept;
  }

  private static Map<String, Object> signed(Config config) {
    return Settings.resolve(Options.all(), config.toMap()).signed();
  }

  @Test
  void itIsWholeAndUnderAMegabyteAndItsPresetMadeIt() {
    RunFolder run = new RunFolder(BuiltInRuns.unpack("omniglot", cache));
    assertThat(
            BuiltInRuns.FILES.stream()
                .mapToLong(part -> run.dir().resolve(part).toFile().length())
                .sum())
        .isBetween(1L, 999_999L);
    assertThat(run.historyFault()).isEmpty();
    assertThat(run.status().path("state").asText()).isEqualTo("finished");
    Config preset = Config.preset("omniglot-stage2");
    assertThat(signed(Config.fromRun(run.dir()))).isEqualTo(signed(preset));
    assertThat(Checkpoint.read(run.locate(RunFolder.LAST)).iteration())
        .isEqualTo(((Number) preset.toMap().get("iterations")).longValue());
  }

  @Test
  void itKnowsNoEvaluationAlphabet() {
    Path file = new RunFolder(BuiltInRuns.unpack("omniglot", cache)).locate(RunFolder.LAST);
    // The folders of images_evaluation.
    String evaluation =
        "(Angelic|Atemayar|Atlantean|Aurek|Avesta|Ge_ez|Glagolitic|Gurmukhi|Kannada|Keble|Malayalam|Manipuri"
            + "|Mongolian|Old_Church|Oriya|Sylheti|Syriac_.Serto|Tengwar|Tibetan|ULOG).*";
    assertThat(Checkpoint.read(file).origin().classes().names())
        .hasSize(964)
        .noneMatch(name -> name.matches(evaluation));
  }

  @Test
  void aDamagedCopyIsReplaced() throws IOException {
    Path file = BuiltInRuns.unpack("omniglot", cache).resolve(BuiltInRuns.FILES.get(0));
    Files.writeString(file, "cut");
    BuiltInRuns.unpack("omniglot", cache);
    assertThat(file).hasSameBinaryContentAs(SOURCE.resolve(BuiltInRuns.FILES.get(0)));
  }

  @Test
  void anotherNameAndACacheThatCannotBeWrittenAreRefused() throws IOException {
    assertThatThrownBy(() -> RunFolder.find(cache, "builtin:mnist"))
        .hasMessageContainingAll("\"mnist\"", "builtin:omniglot");
    Path file = Files.writeString(cache.resolve("file"), "");
    assertThatThrownBy(() -> BuiltInRuns.unpack("omniglot", file))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("MAML_CACHE_DIR");
  }
}
