package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.RunLock;

/** What only a real process can show: signals, locks and a limit on the size of files. */
@EnabledOnOs(OS.LINUX)
class ProcessTest extends InAnotherProcess {
  @ParameterizedTest
  @CsvSource({"INT,130,''", "TERM,143,''", "USR1,138,requeue 4711 stopped"})
  void signalSavesAndOnlyUsr1Requeues(String signal, int status, String requeued) throws Exception {
    assumeFalse(signal.equals("INT") && ignoresInterrupts(), "A background job ignores SIGINT.");
    RunFolder run = train("runs", 0);
    Path calls = Files.createFile(dir.resolve("calls"));
    Files.writeString(
        dir.resolve("scontrol"),
        "#!/bin/sh\necho \"$@\" $(grep -o stopped runs/*/status.json) >> calls\n");
    assertThat(dir.resolve("scontrol").toFile().setExecutable(true)).isTrue();
    start("export PATH=\"$PWD:$PATH\" SLURM_JOB_ID=4711");
    awaitProgress(run);
    assertThatThrownBy(() -> RunLock.acquire(run.dir(), warning -> {}))
        .hasMessageContaining("being trained already");
    new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + process.pid()).start().waitFor();
    assertThat(process.waitFor()).isEqualTo(status);
    assertThat(log()).contains("saved at iteration " + saved(run) + ".");
    assertThat(Files.readString(calls).strip()).isEqualTo(requeued);
  }

  @Test
  void requeuedSweepResumesInSpiteOfFreshAndSavesOnASignal() throws Exception {
    RunFolder run = train("runs", 5);
    start("export SLURM_RESTART_COUNT=1", "sweep", "--fresh", "--grid", "seed=42,43");
    await(() -> run.status().path("iteration").asLong() > 5, 5_000_000);
    process.destroy();
    assertThat(process.waitFor()).isEqualTo(143);
    assertThat(log()).contains("Resumed at iteration 5.", "saved at iteration " + saved(run) + ".");
    assertThat(run.status().path("state").asText()).isEqualTo("stopped");
    assertThat(dir.resolve("runs").toFile().list()).hasSize(1);
  }

  private static boolean ignoresInterrupts() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .anyMatch(line -> line.matches("SigIgn:.*[2367abef]"));
  }

  @Test
  void lockOutlastsASecondAttemptInItsOwnProcess() throws Exception {
    RunFolder run = train("runs", 0);
    try (RunLock lock = RunLock.acquire(run.dir(), warning -> {})) {
      assertThatThrownBy(() -> RunLock.acquire(run.dir().resolve("."), warning -> {}))
          .isInstanceOf(InputException.class);
      run.status();
      start("");
      assertThat(process.waitFor(60, TimeUnit.SECONDS)).isTrue();
    }
    assertThat(process.exitValue()).isEqualTo(2);
    assertThat(log()).contains("being trained already");
  }

  /** The limit fails a write part of the way through, as a full disk does, and needs no root. */
  @Test
  void writeThatRunsOutOfRoomLeavesTheCheckpointsWhole() throws Exception {
    RunFolder run = train("runs", 5);
    byte[] last = Files.readAllBytes(run.locate("last"));
    byte[] previous = Files.readAllBytes(run.locate("previous"));
    start("ulimit -f 400");
    assertThat(process.waitFor()).isEqualTo(1);
    assertThat(log())
        .contains("Error: Cannot write", "last.safetensors")
        .doesNotContain("Exception");
    assertThat(run.locate("last")).hasBinaryContent(last);
    assertThat(run.locate("previous")).hasBinaryContent(previous);
    assertThat(hasDraft(run)).isFalse();
    assertThat(timeless(train("runs", 10))).isEqualTo(timeless(train("whole", 10)));
  }
}
