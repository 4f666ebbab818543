package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.Split;

/** The fixture was written once, stopped at iteration 7, and must never be written again. */
class FormatOneTest {
  private static final Path FIXTURE = Path.of("src", "test", "resources", "format-1");

  @TempDir Path dir;

  private RunFolder copy() throws IOException {
    try (Stream<Path> files = Files.walk(FIXTURE)) {
      for (Path file : files.toList()) {
        Files.copy(file, dir.resolve("runs").resolve(FIXTURE.relativize(file)));
      }
    }
    return RunFolder.all(dir.resolve("runs")).get(0);
  }

  @Test
  void storedRunIsResumed() throws IOException {
    RunFolder run = copy();
    List<JsonNode> before = run.history();
    Result resumed = Runs.train(Config.fromRun(run.dir()).with("runs-dir", dir.resolve("runs")));
    assertThat(resumed.dir()).isEqualTo(run.dir());
    assertThat(resumed.stepsTrained()).isEqualTo(12 - 7);
    assertThat(run.history().subList(0, 3)).isEqualTo(before);
    assertThat(run.history().get(4).at("/train/tasks").asInt()).as("steps 7 to 9").isEqualTo(12);
    Result anew = Runs.train(Config.fromRun(run.dir()).with("runs-dir", dir.resolve("anew")));
    assertThat(resumed.last().test().orElseThrow().loss())
        .isCloseTo(anew.last().test().orElseThrow().loss(), within(1e-4));
  }

  @Test
  void storedWeightsScoreAsTheirHistorySays() throws IOException {
    RunFolder run = copy();
    Evaluated best = Experiments.evaluate(run.dir(), "best", Split.VALIDATION, Config.defaults());
    assertThat(best.iteration()).isEqualTo(4);
    assertThat(best.score().loss())
        .isCloseTo(run.history().get(1).at("/validation/loss").asDouble(), within(1e-4));
  }

  @Test
  void bitFlippedInAnyByteOfACheckpointIsDetected() throws IOException {
    Path file = Runs.file(copy().dir(), "last");
    assertThat(Checkpoint.at(file)).isPresent();
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(1);
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      for (int at = 0; at < whole.length; at++) {
        channel.write(
            ByteBuffer.wrap(new byte[] {(byte) (whole[at] ^ 1 << random.nextInt(8))}), at);
        assertThat(Checkpoint.at(file)).as("byte %d", at).isEmpty();
        channel.write(ByteBuffer.wrap(whole, at, 1), at);
      }
    }
  }
}
