package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.maml4j.experiments.Runs.file;
import static org.maml4j.experiments.Runs.read;
import static org.maml4j.experiments.Runs.train;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.experiments.Runs.Heard;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.tasksets.Split;

/** What a run has stored is checked before it is believed, and outlasts a failed command. */
class StoredStateTest {
  @TempDir Path dir;

  private Config config() {
    return Runs.waves(dir.resolve("runs")).with("iterations", 10);
  }

  private static Score test(Path run, Listener listener) {
    return Experiments.evaluate(run, "last", Split.TEST, Config.defaults(), listener).score();
  }

  private static List<Path> list(Path folder, String pattern) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.getFileName().toString().matches(pattern)).sorted().toList();
    }
  }

  private static void dropChecksums(Path run) throws IOException {
    for (Path file : list(run, ".*\\.json")) {
      ObjectNode json = (ObjectNode) Json.parse(Files.readString(file));
      Files.writeString(file, Json.line(json.remove(List.of("checksum", "history_checksum"))));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void editedFilesAreNamedWithOrWithoutChecksums(boolean checksums) throws IOException {
    Result result = train(config());
    Path run = result.dir();
    if (!checksums) {
      dropChecksums(run);
    }
    Path stored = list(run, "test-10-.*").get(0);
    Runs.edit(stored, "(\"score\":\\{[^}]*?\"loss\":)", "$19");
    Heard heard = new Heard();
    assertThat(test(run, heard).loss()).isEqualTo(result.last().test().orElseThrow().loss());
    assertThat(heard.warnings).singleElement().asString().contains(stored.toString());

    String whole = Files.readString(run.resolve("config.json"));
    Runs.edit(run.resolve("config.json"), "(\"test-shots\")", "\"remark\": 1, $1");
    assertThatThrownBy(() -> test(run, heard)).hasMessageContaining("config.json has been edited");
    Files.writeString(run.resolve("config.json"), whole);
    Runs.edit(run.resolve("config.json"), "(\"test-shots\" ?: ?)5", "$14");
    assertThatThrownBy(() -> test(run, heard)).hasMessageContaining("config.json has been edited");
    assertThatThrownBy(() -> Config.fromRun(run)).hasMessageContaining("config.json");
    Files.delete(run.resolve("config.json"));
    assertThat(Analysis.runs(dir.resolve("runs")).toString()).contains("config.json is missing");
    assertThat(train(config()).stepsTrained()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void filesThatWindowsSavedAgainRaiseNoAlarm(boolean checksums) throws IOException {
    Path run = train(config()).dir();
    String table = Analysis.runs(dir.resolve("runs")).toString();
    if (!checksums) {
      dropChecksums(run);
    }
    for (Path file : list(run, ".*\\.(jsonl?|log)")) {
      String text = Files.readString(file);
      if (file.toString().endsWith(".json")) {
        text = Json.indented(new TreeMap<>(Json.toMap(Json.parse(text)))).replace(": 0.0,", ": 0,");
      }
      Files.writeString(file, "\uFEFF" + text.replace("\n", "\r\n"), StandardCharsets.UTF_16LE);
    }
    Heard heard = new Heard();
    assertThat(Analysis.runs(dir.resolve("runs")).toString()).isEqualTo(table);
    test(run, heard);
    assertThat(Experiments.train(config().with("iterations", 11), heard).stepsTrained()).isOne();
    assertThat(heard.warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void editedStatusIsNamedAndWrittenAgain(boolean checksums) throws IOException {
    Path run = train(config()).dir();
    Path status = run.resolve("status.json");
    String whole = Files.readString(status);
    if (!checksums) {
      dropChecksums(run);
    }
    Runs.edit(status, "(?s)(\"test\".*?\"loss\" ?: ?)", "$19");
    assertThat(Analysis.runs(dir.resolve("runs")).toString())
        .contains(status + " is missing, edited");
    train(config());
    assertThat(status).hasContent(whole);
  }

  @ParameterizedTest
  @ValueSource(strings = {"(?<=\n.{40}).*", "(?<=\n).*\n", "(?<=\"loss\":)\\d+\\."})
  void historyThatIsCutShortenedOrEditedIsNamedAndKept(String lost) throws IOException {
    Path history = train(config()).dir().resolve("history.jsonl");
    Runs.edit(history, lost, "");
    String edited = Files.readString(history);
    assertThat(Analysis.runs(dir.resolve("runs")).toString()).contains(history.toString());
    Heard heard = new Heard();
    Experiments.train(config().with("iterations", 11), heard);
    assertThat(heard.warnings).singleElement().asString().contains(history.toString());
    assertThat(Path.of(history + ".damaged")).hasContent(edited);
  }

  @Test
  void bestOutlastsTheOtherCheckpoints() throws IOException {
    Config rarely = config().with("checkpoint-every", 0);
    Path run = train(rarely).dir();
    Checkpoint best = read(run, "best");
    Runs.flip(file(run, "last"));
    Runs.stop(rarely, 1);
    assertThat(read(run, "best-" + best.iteration())).isEqualTo(best);
    train(rarely);
    assertThat(list(run, "best.*")).containsExactly(file(run, "best"));

    Files.delete(file(run, "last"));
    Files.delete(file(run, "previous"));
    Heard heard = new Heard();
    Experiments.train(rarely.with("iterations", 1), heard);
    assertThat(read(Path.of(run + ".old-1"), "best").weights()).isEqualTo(best.weights());
    assertThat(heard.warnings).singleElement().asString().contains(".old-1");

    train(rarely.with("iterations", 2).with("valid-every", 0));
    assertThat(read(run, "best").iteration()).isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 4})
  void failedRetestChangesOnlyTheLog(int validEvery) throws IOException {
    Path run = train(config()).dir();
    Map<Path, byte[]> before = new TreeMap<>();
    for (Path file : list(run, ".*\\.(jsonl?|safetensors)")) {
      before.put(file, Files.readAllBytes(file));
    }
    Config wild = config().with("test-fast-lr", 1e30).with("test-adaptation-steps", 3);
    assertThatThrownBy(() -> train(wild.with("valid-every", validEvery)))
        .isInstanceOf(DivergedException.class);
    assertThat(list(run, ".*\\.(jsonl?|safetensors)")).containsExactlyElementsOf(before.keySet());
    before.forEach((file, bytes) -> assertThat(file).hasBinaryContent(bytes));
  }

  @Test
  void refusalInTheFirstStepLeavesTheFolderAsItWas() throws IOException {
    Map<String, Metric> refusing =
        Map.of(
            "mine",
            (outputs, targets) -> {
              throw new InputException("No.");
            });
    assertThatThrownBy(() -> Experiments.train(config(), new Heard(), refusing)).hasMessage("No.");
    assertThat(dir).isEmptyDirectory();

    Path run = train(config()).dir();
    List<Path> files = list(dir, ".*\\.(jsonl?|safetensors|old-1)");
    String status = Files.readString(run.resolve("status.json"));
    for (Config again : List.of(config().with("fresh", true), config().with("iterations", 20))) {
      assertThatThrownBy(() -> Experiments.train(again, new Heard(), refusing)).hasMessage("No.");
      assertThat(list(dir, ".*\\.(jsonl?|safetensors|old-1)")).isEqualTo(files);
      assertThat(run.resolve("status.json")).hasContent(status);
      assertThat(new RunFolder(run).historyFault()).isEmpty();
    }
  }

  @Test
  void changedMetricIsNotReadFromTheStore() {
    for (double value : List.of(1.0, 2.0)) {
      Result result =
          Experiments.train(config(), new Heard(), Map.of("mine", (outputs, targets) -> value));
      assertThat(result.last().test().orElseThrow().figures()).containsEntry("mine", value);
    }
  }

  @Test
  void renamedRunIsListedFoundAndContinued() throws IOException {
    Result first = train(config());
    Path runs = dir.resolve("runs");
    Path renamed = Files.move(first.dir(), runs.resolve("my baseline"));
    assertThat(Analysis.runs(runs).toString()).contains("my baseline");
    assertThat(Experiments.findRun(runs, first.signature().substring(0, 4))).isEqualTo(renamed);
    Result continued = train(config().with("iterations", 22));
    assertThat(continued.dir()).isEqualTo(renamed);
    assertThat(continued.signature()).isEqualTo(first.signature());
    assertThat(continued.stepsTrained()).isEqualTo(12);
    Runs.assertSame(renamed, train(Runs.waves(dir.resolve("whole"))).dir());
  }

  @Test
  void newRunSaysThatOnlyTheContentOfAFileHasChanged() throws IOException {
    Path donor = train(config()).dir();
    Path init = Files.copy(file(donor, "last"), dir.resolve("init.safetensors"));
    Path first = train(config().with("init", init)).dir();
    Files.delete(init);
    Files.copy(file(donor, "previous"), init);
    Heard heard = new Heard();
    Experiments.train(config().with("init", init), heard);
    assertThat(heard.warnings).singleElement().asString().contains("--init", first.toString());
  }

  @Test
  void compareRefusesARunThatNoLongerScoresAsItsRowSays() throws IOException {
    Path run = train(config()).dir();
    Path other = train(config().with("seed", 1)).dir();
    Files.delete(file(run, "last"));
    Files.copy(file(run, "previous"), file(run, "last"));
    assertThatThrownBy(
            () -> Analysis.compare(List.of(run, other), Split.TEST, Config.defaults(), new Heard()))
        .hasMessageContainingAll(run.getFileName().toString(), "have changed");
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 12})
  void stopInAValidationSavesAtOnceAndTheResumeMakesItUp(int iteration) throws IOException {
    Config config = config().with("iterations", 12).with("keep-every", 4);
    Heard whole = new Heard();
    Path expected = Experiments.train(config.with("runs-dir", dir.resolve("whole")), whole).dir();
    Heard stopping = new Heard(iteration);
    assertThatThrownBy(() -> Experiments.train(config, stopping))
        .isInstanceOf(StoppedException.class);
    assertThat(stopping.events).noneMatch(event -> event.startsWith(iteration + " validation"));
    Path run = dir.resolve("runs").resolve(expected.getFileName());
    assertThat(read(run, "last").iteration()).isEqualTo(iteration);
    Runs.stop(config, iteration);

    Heard resumed = new Heard();
    assertThat(Experiments.train(config, resumed).stepsTrained()).isEqualTo(12 - iteration);
    assertThat(resumed.events).isEqualTo(whole.events);
    assertThat(resumed.warnings).isEmpty();
    assertThat(read(run, "step-" + iteration).best())
        .isEqualTo(read(expected, "step-" + iteration).best());
    Runs.assertSame(run, expected);
  }
}
