package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.tensorflow.proto.Event;

/** Apart from {@link ProcessTest}, so that the two run side by side. */
@EnabledOnOs(OS.LINUX)
class KillTest extends InAnotherProcess {
  @Test
  void twentyKillsChangeNoBitAndNoLine() throws Exception {
    RunFolder run = train("runs", 0);
    Random random = new Random(1);
    int torn = 0;
    for (int kill = 0; kill < 20; kill++) {
      start("");
      awaitProgress(run);
      if (torn < 7) {
        await(() -> hasDraft(run), 50_000);
      } else {
        Thread.sleep(random.nextInt(60));
      }
      assertThat(process.destroyForcibly().waitFor()).isEqualTo(128 + 9);
      assertThat(log()).doesNotContain("Warning");
      assertThat(run.status().path("state").asText()).isEqualTo("stopped");
      torn += hasDraft(run) ? 1 : 0;
    }
    assertThat(torn).as("kills in the middle of a write").isGreaterThanOrEqualTo(3);

    long end = (saved(run) / 10 + 2) * 10;
    train("runs", end);
    RunFolder whole = train("whole", end);
    assertThat(hasDraft(run)).isFalse();
    assertThat(Safetensors.read(run.locate("last")).tensors())
        .isEqualTo(Safetensors.read(whole.locate("last")).tensors());
    assertThat(Checkpoint.read(run.locate("best")).weights())
        .isEqualTo(Checkpoint.read(whole.locate("best")).weights());
    assertThat(run.status()).isEqualTo(whole.status());
    assertThat(timeless(run)).isEqualTo(timeless(whole));
    List<Long> due =
        LongStream.rangeClosed(1, end).filter(n -> n % 2 == 0 || n % 5 == 0).boxed().toList();
    assertThat(run.history().stream().map(line -> line.get("iteration").asLong())).isEqualTo(due);
    assertThat(eventSteps(run)).isEqualTo(due);
  }

  private static List<Long> eventSteps(RunFolder run) throws IOException {
    List<Long> steps = new ArrayList<>();
    for (File file : run.dir().resolve("tensorboard").toFile().listFiles()) {
      ByteBuffer records =
          ByteBuffer.wrap(Files.readAllBytes(file.toPath())).order(ByteOrder.LITTLE_ENDIAN);
      while (records.hasRemaining()) {
        byte[] data = new byte[(int) records.getLong()];
        records.getInt();
        records.get(data).getInt();
        Event event = Event.parseFrom(data);
        if (event.hasSummary()) {
          steps.add(event.getStep());
        }
      }
    }
    return steps;
  }
}
