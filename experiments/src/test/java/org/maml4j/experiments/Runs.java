package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.formats.internal.arrays.Safetensors;

/** Tiny runs, and ways to look into their folders. */
final class Runs {
  private Runs() {}

  /** A listener that remembers, and asks to stop after some iteration. */
  static class Heard implements Listener {
    final List<String> warnings = new ArrayList<>();
    final List<String> events = new ArrayList<>();
    private final long stopAt;
    private long done = -1;

    Heard() {
      this(Long.MAX_VALUE);
    }

    Heard(long stopAt) {
      this.stopAt = stopAt;
    }

    @Override
    public void update(String activity, long done, long total) {
      this.done = activity.equals("Training") ? done : this.done;
    }

    @Override
    public void warn(String message) {
      warnings.add(message);
    }

    @Override
    public void logged(long iteration, Score score, double stepMillis) {
      events.add(iteration + " train " + score);
    }

    @Override
    public void validated(long iteration, Score score, boolean best) {
      events.add(iteration + " validation " + score + " " + best);
    }

    @Override
    public boolean shouldStop() {
      return done >= stopAt;
    }
  }

  /** Logs, validates and saves on different steps, at a rate that makes the loss go up and down. */
  static Config waves(Path runsDir) {
    return Config.of(
            Map.of(
                "dataset", "sinusoid",
                "width", 4,
                "meta-batch-size", 4,
                "micro-batch", 2,
                "intra-op-threads", 1,
                "meta-lr", 0.3,
                "valid-tasks", 4,
                "test-tasks", 4,
                "runs-dir", runsDir))
        .with("iterations", 22)
        .with("log-every", 3)
        .with("valid-every", 4)
        .with("checkpoint-every", 5);
  }

  static Config glyphs(Path runsDir) {
    return waves(runsDir)
        .with("dataset", "glyphs")
        .with("shots", 1)
        .with("meta-lr", 0.01)
        .with("iterations", 2);
  }

  static Result train(Config config) {
    return Experiments.train(config, new Heard());
  }

  static void stop(Config config, long iteration) {
    assertThatThrownBy(() -> Experiments.train(config, new Heard(iteration)))
        .isInstanceOf(StoppedException.class)
        .hasMessageContaining("iteration " + iteration);
  }

  static Path file(Path run, String checkpoint) {
    return run.resolve("checkpoints").resolve(checkpoint + ".safetensors");
  }

  static Checkpoint read(Path run, String checkpoint) {
    return Checkpoint.read(file(run, checkpoint));
  }

  static void flip(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - 9] ^= 1;
    Files.write(file, bytes);
  }

  static void edit(Path file, String pattern, String replacement) throws IOException {
    String text = Files.readString(file, StandardCharsets.ISO_8859_1);
    assertThat(text).containsPattern(pattern);
    Files.writeString(file, text.replaceFirst(pattern, replacement), StandardCharsets.ISO_8859_1);
  }

  /** Compares everything but times. */
  static void assertSame(Path run, Path expected) throws IOException {
    assertThat(Safetensors.read(file(run, "last")).tensors())
        .isEqualTo(Safetensors.read(file(expected, "last")).tensors());
    assertThat(read(run, "best").weights()).isEqualTo(read(expected, "best").weights());
    assertThat(timeless(run)).isEqualTo(timeless(expected));
    assertThat(run.resolve("status.json")).hasSameTextualContentAs(expected.resolve("status.json"));
  }

  private static String timeless(Path run) throws IOException {
    return Files.readString(run.resolve("history.jsonl"))
        .replaceAll("\"(time|data_ms|step_ms)\":[^,}]*", "");
  }
}
