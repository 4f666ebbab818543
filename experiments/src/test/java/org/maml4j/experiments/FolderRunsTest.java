package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.InputException;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.Split;

class FolderRunsTest {
  @TempDir Path dir;
  private final Runs.Heard heard = new Runs.Heard();
  private Path classes;
  private Config config;

  @BeforeEach
  void writeClasses() throws IOException {
    classes = Noise.classes(dir.resolve("classes"), 0);
    config = Noise.run(classes, dir.resolve("runs"));
  }

  private Score test(Path run, Map<String, ?> overrides) {
    return Experiments.evaluate(run, "last", Split.TEST, Config.of(overrides), heard).score();
  }

  @Test
  void trainedClassesAreRefusedAtAnySizeAndNamesakesHaveAWayOut() throws IOException {
    Path run = Runs.train(config).dir();
    Path unrelated = Noise.classes(dir.resolve("unrelated"), 500);
    assertThatThrownBy(() -> test(run, Map.of("split-seed", 1)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("Keep the --split-seed");
    assertThatThrownBy(() -> test(run, Map.of("split-seed", 1, "image-size", 20)))
        .hasMessageContaining("were trained on");
    assertThatThrownBy(() -> test(run, Map.of("split-seed", 1, "data-dir", unrelated)))
        .hasMessageContainingAll("only share their names", "--allow-trained-classes");
    Map<String, ?> allowed =
        Map.of("split-seed", 1, "data-dir", unrelated, "allow-trained-classes", true);
    assertThat(test(run, allowed).tasks()).isEqualTo(4);
  }

  @Test
  void evaluationFindsTheFolderAndSkipsWhatTheRunSkipped() throws IOException {
    Files.writeString(classes.resolve("7/broken.png"), "no image");
    assertThatThrownBy(() -> Runs.train(config)).hasMessageContaining("broken.png");
    Path relative = Path.of("").toAbsolutePath().relativize(classes);
    Result result = Runs.train(config.with("skip-bad-images", true).with("data-dir", relative));
    assertThat(Path.of((String) new RunFolder(result.dir()).options().get("data-dir")))
        .isAbsolute();
    Path file = Runs.file(result.dir(), "last");
    double loss = result.last().test().orElseThrow().loss();
    assertThat(test(file, Map.of()).loss()).isEqualTo(loss);
    Path moved = Files.move(classes, dir.resolve("moved"));
    assertThatThrownBy(() -> test(file, Map.of())).hasMessageContainingAll("classes", "--data-dir");
    assertThat(test(file, Map.of("data-dir", moved)).loss()).isEqualTo(loss);
  }

  @Test
  void augmentedAndNormalisedRunsAreSweptComparedAndReported() throws IOException {
    Analysis.sweep(
        config.with("pixel-mean", 0.5), Map.of("augment", List.of("none", "flip")), heard);
    List<Path> runs = RunFolder.all(dir.resolve("runs")).stream().map(RunFolder::dir).toList();
    assertThat(Runs.read(runs.get(0), "last").weights())
        .isNotEqualTo(Runs.read(runs.get(1), "last").weights());
    assertThat(Analysis.compare(runs, Split.TEST, Config.defaults(), heard).toString())
        .contains("flip");
    Analysis.report(runs, dir.resolve("report.html"), Config.defaults(), heard);
    assertThat(dir.resolve("report.html")).content().contains("data:image/png");
    assertThat(heard.warnings).isEmpty();
  }

  @Test
  void sheetIsNotNormalised() {
    Experiments.episodes(config, Split.TEST, 1, dir.resolve("plain.png"));
    Experiments.episodes(config.with("pixel-std", 0.1), Split.TEST, 1, dir.resolve("other.png"));
    assertThat(dir.resolve("other.png")).hasSameBinaryContentAs(dir.resolve("plain.png"));
  }
}
