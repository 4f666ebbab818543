package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.experiments.Runs.Heard;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.internal.run.Saved;
import org.maml4j.tasksets.Split;

/** A run folder from someone else runs no code, and has nothing written outside it. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class StrangersRunTest {
  private static final String MARK = "maml4j.test.loaded";
  private static final String SOURCE =
      """
      import org.maml4j.Algorithm;
      import org.maml4j.experiments.plugin.*;
      public class Marker implements AlgorithmPlugin {
        public Marker() { System.setProperty("maml4j.test.loaded", "yes"); }
        public String name() { return "marker"; }
        public Algorithm create(PluginOptions options) { return e -> e.model(e.learner()); }
      }\
      """;

  @TempDir static Path author;
  @TempDir Path dir;
  private Path run;

  @BeforeAll
  static void compile() throws IOException {
    Jars.pack(author, "Marker", SOURCE);
  }

  @BeforeEach
  void train() {
    run = Runs.train(config().with("plugin", author.resolve("mine.jar"))).dir();
    System.clearProperty(MARK);
  }

  private Config config() {
    return Runs.waves(dir.resolve("runs")).with("iterations", 1).with("algorithm", "marker");
  }

  private Path copy(Path jar) throws IOException {
    return Files.copy(author.resolve("mine.jar"), jar);
  }

  private void record(Object jar) throws IOException {
    Path config = run.resolve("config.json");
    Files.writeString(
        config,
        Files.readString(config).replace(author.resolve("mine.jar").toString(), jar.toString()));
  }

  private static Evaluated evaluate(Path run, Config overrides) {
    return Experiments.evaluate(run, "last", Split.TEST, overrides, new Heard());
  }

  private static void change(Path jar) {
    Jars.tool("jar", "uf", jar.toString(), "-C", author.toString(), "Marker.java");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "inside",
        "beside",
        "link to it",
        "link to the run",
        "relative",
        "through proc",
        "changed"
      })
  void jarThatTheUserHasNotNamedIsNotLoaded(String where) throws IOException {
    Path outside = dir.resolve("x.jar");
    Path here = Path.of("").toRealPath();
    Path jar =
        switch (where) {
          case "inside", "link to the run" -> copy(run.resolve("x.jar"));
          case "beside" -> copy(run.resolveSibling("x.jar"));
          case "link to it" -> Files.createSymbolicLink(outside, copy(run.resolve("x.jar")));
          case "relative" -> here.relativize(copy(outside));
          case "through proc" -> Path.of("/proc/self/cwd").resolve(here.relativize(copy(outside)));
          default -> copy(outside);
        };
    if (where.equals("changed")) {
      change(jar);
    }
    record(jar);
    Path named =
        where.equals("link to the run")
            ? Files.createSymbolicLink(
                Files.createDirectory(dir.resolve("mine")).resolve("run"), run)
            : run;
    Path plain =
        Files.writeString(run.resolve("options.yaml"), "algorithm: marker\nplugin: " + jar);
    List<Runnable> uses =
        List.of(
            () -> evaluate(named, Config.defaults()),
            () -> evaluate(Runs.file(named, "last"), Config.defaults()),
            () -> Experiments.load(named),
            () -> Experiments.extract(named, Split.TEST, dir.resolve("features")),
            () -> Analysis.data(Config.fromRun(named), new Heard()),
            () -> Runs.train(Config.read(named.resolve("config.json"))),
            () -> Config.read(plain).resolved());
    uses.forEach(
        use ->
            assertThatThrownBy(use::run)
                .hasMessageContainingAll("not loaded", "--plugin ", ".jar"));
    Analysis.report(List.of(named), dir.resolve("report.html"), Config.defaults(), new Heard());
    Experiments.export(named, "last", dir.resolve("out.safetensors"));
    evaluate(named, Config.defaults().with("algorithm", "maml"));
    assertThat(System.getProperty(MARK)).isNull();
  }

  @Test
  void jarThatWasNamedOnceIsLoadedFromThenOn() throws IOException {
    Path jar = copy(run.resolve("x.jar"));
    record(jar);
    evaluate(run, Config.defaults().with("plugin", jar));
    assertThat(System.getProperty(MARK)).isEqualTo("yes");
    assertThat(evaluate(run, Config.defaults()).iteration()).isOne();
  }

  @Test
  void jarOutsideTheRunsFolderIsLoadedOnlyWhileItIsUnchanged() throws IOException {
    Path jar = copy(dir.resolve("x.jar"));
    record(jar);
    assertThat(evaluate(run, Config.defaults()).iteration()).isOne();
    change(jar);
    assertThatThrownBy(() -> evaluate(run, Config.defaults()))
        .hasMessageContaining("--plugin " + jar);
  }

  @Test
  void jarAnywhereBelowTheGivenRunsFolderIsNotLoaded() throws IOException {
    Path inbox = Files.createDirectories(dir.resolve("inbox/deep")).getParent();
    record(copy(inbox.resolve("x.jar")));
    Files.move(run, inbox.resolve("deep/run"));
    assertThatThrownBy(() -> evaluate(Experiments.findRun(inbox, "deep/run"), Config.defaults()))
        .hasMessageContaining("not loaded");
    assertThat(System.getProperty(MARK)).isNull();
  }

  @Test
  void recordedDataFolderIsTakenOnlyIfNothingWouldBeDownloadedToIt() throws IOException {
    Path trained = Runs.train(Runs.glyphs(dir).with("data-dir", dir)).dir();
    Config omniglot = Config.defaults().with("dataset", "omniglot");
    Path options = Files.writeString(trained.resolve("options.yaml"), "data-dir: " + dir);
    Supplier<Config> evaluated =
        () -> Saved.read(trained, "last", omniglot, text -> {}).spec().config();
    assertThat(Config.read(options).toMap()).doesNotContainKey("data-dir");
    assertThat(evaluated.get().toMap()).doesNotContainValue(dir.toString());
    Files.createFile(dir.resolve("images_background.zip"));
    Files.createFile(dir.resolve("images_evaluation.zip"));
    assertThat(Config.read(options).toMap()).containsEntry("data-dir", dir.toString());
    assertThat(evaluated.get().toMap()).containsEntry("data-dir", dir.toString());
  }

  @Test
  void recordedMirrorAndPlacesToWriteAreNotTaken() {
    Config config =
        Runs.glyphs(dir)
            .with("mirror", "http://127.0.0.1:9/")
            .with("data-dir", dir.resolve("absent"));
    assertThat(Config.fromRun(Runs.train(config).dir()).toMap())
        .containsKey("dataset")
        .doesNotContainKeys("mirror", "data-dir", "runs-dir");
  }

  @ParameterizedTest
  @ValueSource(strings = {"train.log", "status.json", "history.jsonl", "lock"})
  void nothingIsWrittenThroughALink(String name) throws IOException {
    Path precious = Files.writeString(dir.resolve("precious"), "mine");
    Files.deleteIfExists(run.resolve(name));
    Files.createSymbolicLink(run.resolve(name), precious);
    Config more = Config.fromRun(run).with("runs-dir", run.getParent()).with("iterations", 2);
    assertThatThrownBy(() -> Runs.train(more)).hasMessageContaining(name + " is a link");
    assertThat(precious).hasContent("mine");
  }
}
