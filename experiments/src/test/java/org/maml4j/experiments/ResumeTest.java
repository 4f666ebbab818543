package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.maml4j.experiments.Runs.assertSame;
import static org.maml4j.experiments.Runs.file;
import static org.maml4j.experiments.Runs.read;
import static org.maml4j.experiments.Runs.stop;
import static org.maml4j.experiments.Runs.train;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.experiments.Runs.Heard;
import org.maml4j.experiments.internal.store.Results;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.Split;

class ResumeTest {
  @TempDir Path dir;

  private Config config() {
    return Runs.waves(dir.resolve("runs"));
  }

  private Path uninterrupted() {
    return train(Runs.waves(dir.resolve("whole"))).dir();
  }

  private RunFolder only() {
    return RunFolder.all(dir.resolve("runs")).get(0);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 7, 12, 21})
  void stoppedRunEndsLikeAnUninterruptedOneAndReplaysItsSummaries(int iteration)
      throws IOException {
    Heard whole = new Heard();
    Path expected = Experiments.train(Runs.waves(dir.resolve("whole")), whole).dir();
    stop(config(), iteration);
    assertThat(only().status().path("state").asText()).isEqualTo("stopped");
    Heard resumed = new Heard();
    Result result = Experiments.train(config(), resumed);
    assertThat(result.stepsTrained()).isEqualTo(22 - iteration);
    assertThat(resumed.events).hasSize(8 + 6).isEqualTo(whole.events);
    assertSame(result.dir(), expected);
  }

  @Test
  void runThatIsExtendedOneStepAtATimeEndsLikeOneLongRun() throws IOException {
    for (int iterations = 0; iterations <= 22; iterations++) {
      Result result = train(config().with("iterations", iterations));
      assertThat(read(result.dir(), "best").iteration())
          .isEqualTo(result.best().orElseThrow().iteration());
    }
    assertSame(only().dir(), uninterrupted());
  }

  @Test
  void finishedRunGivesItsResultAndChangesNothing() throws IOException {
    Result first = train(config());
    byte[] history = Files.readAllBytes(first.dir().resolve("history.jsonl"));
    byte[] last = Files.readAllBytes(file(first.dir(), "last"));
    Result again = train(config());
    assertThat(again.stepsTrained()).isZero();
    assertThat(Results.scores(again)).isEqualTo(Results.scores(first));
    assertThat(first.dir().resolve("history.jsonl")).hasBinaryContent(history);
    assertThat(file(first.dir(), "last")).hasBinaryContent(last);
    assertThat(first.dir().resolve("train.log")).content().contains("21 train", "Resumed at");
  }

  @Test
  void fewerIterationsAreRefusedUnlessThatStepWasKept() throws IOException {
    Path run = train(config().with("keep-every", 7)).dir();
    assertThatThrownBy(() -> train(config().with("iterations", 13)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("22 iterations", "[7, 14, 21]", "--fresh");
    assertThat(Results.scores(train(config().with("iterations", 14))))
        .isEqualTo(Results.scores(train(Runs.waves(dir.resolve("short")).with("iterations", 14))));
    assertSame(run, uninterrupted());
  }

  @Test
  void damagedLastIsReportedAndTheOneBeforeIsUsed() throws IOException {
    Path run = train(config()).dir();
    Runs.flip(file(run, "last"));
    Files.writeString(run.resolve("history.jsonl"), "{\"iteration\":2", StandardOpenOption.APPEND);
    Heard heard = new Heard();
    assertThat(Experiments.train(config(), heard).stepsTrained()).isEqualTo(2);
    assertThat(heard.warnings).singleElement().asString().contains("last.safetensors", "checksum");
    assertThat(run.resolve("checkpoints/last.safetensors.damaged")).exists();
    assertSame(run, uninterrupted());
  }

  @Test
  void bestAndHistoryGoBackWithTheCheckpoint() throws IOException {
    Config saveRarely = config().with("checkpoint-every", 0);
    Path run = train(saveRarely).dir();
    Runs.flip(file(run, "last"));
    stop(saveRarely, 2);
    assertThat(file(run, "best")).doesNotExist();
    assertThat(only().history()).isEmpty();
  }

  @Test
  void runWithoutAWholeCheckpointIsRefusedAndFreshPutsItAside() throws IOException {
    Path run = train(config()).dir();
    Runs.flip(file(run, "last"));
    Files.write(file(run, "previous"), new byte[0]);
    assertThatThrownBy(() -> train(config())).hasMessageContainingAll("No checkpoint", "--fresh");
    Result fresh = train(config().with("fresh", true));
    assertThat(fresh.stepsTrained()).isEqualTo(22);
    assertThat(fresh.config().toMap()).doesNotContainKey("fresh");
    assertThat(file(Path.of(run + ".old-1"), "previous")).isEmptyFile();
  }

  @Test
  void killBetweenTheTwoRenamesLosesNothing() throws IOException {
    stop(config(), 7);
    Files.move(file(only().dir(), "last"), file(only().dir(), "next"));
    assertThat(train(config()).stepsTrained()).isEqualTo(15);
    assertSame(only().dir(), uninterrupted());
  }

  @ParameterizedTest
  @ValueSource(strings = {"config.json", "checkpoints/last.safetensors"})
  void newerFormatIsRefusedByName(String name) throws IOException {
    Path file = train(config()).dir().resolve(name);
    Runs.edit(file, "(\"format\" : |maml4j_checkpoint\":\")1", "$17");
    assertThatThrownBy(() -> train(config()))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(file.toString(), "format 7", "newer maml4j");
  }

  @Test
  void planIsReusedAndAnotherPlanOrVersionGetsAWarning() throws IOException {
    stop(config().with("micro-batch", 3).with("inner-loop", "autograd"), 2);
    Config unplanned = config().without("micro-batch").with("iterations", 3);
    Heard heard = new Heard();
    assertThat(Experiments.train(unplanned, heard).config().toMap())
        .containsEntry("micro-batch", 3)
        .containsEntry("inner-loop", "autograd");
    assertThat(heard.warnings).isEmpty();
    Runs.edit(only().dir().resolve("config.json"), "(\"maml4j\" : \")[^\"]*", "$10.0.1");
    Experiments.train(config(), heard);
    assertThat(heard.warnings)
        .satisfiesExactly(
            version -> assertThat(version).contains("maml4j 0.0.1"),
            plan -> assertThat(plan).contains("--micro-batch 2", "has 3"));
  }

  @Test
  void runSaysWhenOnlyTheHorizonMadeItNew() {
    Config cosine = config().with("schedule", "cosine");
    Result first = train(cosine.with("iterations", 4));
    Heard heard = new Heard();
    Experiments.train(cosine.with("iterations", 5).with("seed", 1), heard);
    assertThat(heard.warnings).isEmpty();
    Experiments.train(cosine.with("iterations", 6), heard);
    assertThat(heard.warnings)
        .singleElement()
        .asString()
        .contains(first.signature(), "--schedule-horizon 4");
    assertThat(train(cosine.with("iterations", 6).with("schedule-horizon", 4)).stepsTrained())
        .isEqualTo(2);
  }

  @Test
  void bestIsJudgedAgainWhenValidationChanges() {
    Path run = train(config().with("iterations", 12)).dir();
    Config other = Config.defaults().with("valid-tasks", 9);
    Score expected = Experiments.evaluate(run, "best", Split.VALIDATION, other).score();
    Heard heard = new Heard(12);
    assertThatThrownBy(() -> Experiments.train(config().with(other), heard))
        .isInstanceOf(StoppedException.class);
    assertThat(heard.warnings).singleElement().asString().contains("validated again");
    assertThat(read(run, "best").best().validation().path("loss").asDouble())
        .isEqualTo(expected.loss());
    assertThat(train(config().with(other)).best().orElseThrow().validation().orElseThrow().tasks())
        .isEqualTo(9);
  }

  @Test
  void secondRunInTheSameJvmIsRefused() {
    Heard intruder =
        new Heard() {
          @Override
          public void validated(long iteration, Score score, boolean best) {
            assertThatThrownBy(() -> train(config().with("fresh", true)))
                .hasMessageContaining("being trained already");
            events.add(only().status().path("state").asText());
          }
        };
    Experiments.train(config().with("iterations", 1).with("log-every", 0), intruder);
    assertThat(intruder.events).containsExactly("training");
  }

  @Test
  void interruptedThreadSavesAndStaysInterrupted() {
    Listener interrupting =
        new Listener() {
          @Override
          public void logged(long iteration, Score score, double stepMillis) {
            Thread.currentThread().interrupt();
          }
        };
    Throwable end = Assertions.catchThrowable(() -> Experiments.train(config(), interrupting));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(end).isInstanceOf(StoppedException.class);
    assertThat(read(only().dir(), "last").iteration()).isEqualTo(3);
  }

  @Test
  void divergedRunIsMarkedAndNeverSavesWeightsThatAreNotFinite() {
    Config wild =
        config().with("optimizer", "sgd").with("meta-lr", 1e30).with("weight-decay", 1e30);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> train(wild.with("checkpoint-every", 1)))
          .isInstanceOf(DivergedException.class)
          .hasMessageContaining("not saved");
    }
    assertThat(only().status().path("state").asText()).isEqualTo("diverged");
    assertThat(read(only().dir(), "last").iteration()).isZero();
  }

  @Test
  void divergenceInTestingAloneIsCuredByAnotherTestRate() {
    Config config = config().with("valid-every", 0).with("test-adaptation-steps", 3);
    assertThatThrownBy(() -> train(config.with("test-fast-lr", 1e30)))
        .isInstanceOf(DivergedException.class);
    assertThat(train(config.with("test-fast-lr", 1e-4)).stepsTrained()).isZero();
  }

  @Test
  void readOnlyFolderIsNamed() {
    stop(config(), 7);
    File checkpoints = only().checkpoints().dir().toFile();
    try {
      assumeFalse(
          !checkpoints.setWritable(false) || checkpoints.canWrite(), "This user writes anywhere.");
      assertThatThrownBy(() -> train(config()))
          .hasMessageContainingAll("Cannot write", "permission is denied");
      assertThat(read(only().dir(), "last").iteration()).isEqualTo(7);
    } finally {
      checkpoints.setWritable(true);
    }
  }

  @Test
  void historyHasEveryMetricAndCountsWhatIsNotFinite() {
    AtomicInteger calls = new AtomicInteger();
    Metric odd = (outputs, targets) -> calls.incrementAndGet() % 2 == 0 ? Double.NaN : calls.get();
    Config config = Runs.glyphs(dir.resolve("runs")).with("ways", 6).with("warmup-steps", 4);
    Experiments.train(config.with("valid-every", 2), new Heard(), Map.of("odd", odd));
    JsonNode line = only().history().get(0);
    // Calls 1 to 8 are the training tasks, 9 to 12 the validation.
    assertThat(line.at("/validation/odd").asDouble()).isEqualTo(10);
    assertThat(line.at("/train/odd").asDouble()).isEqualTo(4);
    assertThat(line.at("/train/odd_non_finite").asInt()).isEqualTo(4);
    assertThat(line.at("/train/lr").asDouble()).isStrictlyBetween(0.0, 0.01);
    assertThat(List.of("loss", "accuracy", "top3", "top5", "grad_norm", "data_ms", "step_ms"))
        .allMatch(name -> line.path("train").path(name).asDouble() > 0);
    assertThatThrownBy(() -> Experiments.train(config, new Heard(), Map.of("loss", odd)))
        .hasMessageContaining("cannot be named \"loss\"");
  }
}
