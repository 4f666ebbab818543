package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.internal.store.RunLock;
import org.maml4j.experiments.internal.store.Safetensors;
import org.tensorflow.proto.Event;

/** What only a real process can show: kills, signals, locks and a limit on the size of files. */
@EnabledOnOs(OS.LINUX)
@Timeout(600)
class ProcessTest {
  private static final int ENDLESS = 100_000_000;
  private static final String OPTIONS =
      "--dataset sinusoid --width 256 --meta-batch-size 2 --micro-batch 2 --intra-op-threads 1"
          + " --log-every 2 --checkpoint-every 3 --valid-every 5 --valid-tasks 2 --test-tasks 2";

  @TempDir Path dir;
  private Process process;

  @AfterEach
  void endTheProcess() throws InterruptedException {
    if (process != null) {
      process.destroyForcibly().waitFor();
    }
  }

  private String[] arguments(String runs, long iterations) {
    return Stream.concat(
            Stream.of((OPTIONS + " --iterations " + iterations).split(" ")),
            Stream.of("--runs-dir", dir.resolve(runs).toString()))
        .toArray(String[]::new);
  }

  /** Trains in this JVM. */
  private RunFolder train(String runs, long iterations) {
    StringWriter err = new StringWriter();
    Main main = new Main(new PrintWriter(err), new PlainDisplay(new PrintWriter(err)));
    assertThat(main.run(arguments(runs, iterations))).as("%s", err).isZero();
    return RunFolder.all(dir.resolve(runs)).get(0);
  }

  /** Starts to train in another JVM, after a line of shell. */
  private void start(String shell, String... first) throws IOException {
    List<String> command = new ArrayList<>(List.of("sh", "-c", shell + "\nexec \"$@\"", "sh"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(first));
    command.addAll(List.of(arguments("runs", ENDLESS)));
    ProcessBuilder builder = new ProcessBuilder(command).directory(dir.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("SLURM"));
    process = builder.redirectErrorStream(true).redirectOutput(dir.resolve("log").toFile()).start();
  }

  private String log() throws IOException {
    return Files.readString(dir.resolve("log"));
  }

  private void await(BooleanSupplier condition, long pauseNanos) throws IOException {
    while (!condition.getAsBoolean()) {
      if (!process.isAlive() || Thread.currentThread().isInterrupted()) {
        throw new AssertionError("The process ended or hung:\n" + log());
      }
      LockSupport.parkNanos(pauseNanos);
    }
  }

  private void awaitProgress(RunFolder run) throws IOException {
    long before = saved(run);
    await(() -> run.status().path("iteration").asLong() > before, 5_000_000);
  }

  private static long saved(RunFolder run) {
    return run.checkpoints().newest(warning -> {}).orElseThrow().checkpoint().iteration();
  }

  private static boolean hasDraft(RunFolder run) {
    return Stream.of(run.checkpoints().dir().toFile().list()).anyMatch(f -> f.endsWith(".part"));
  }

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

  private static List<String> timeless(RunFolder run) throws IOException {
    return Files.readAllLines(run.dir().resolve("history.jsonl")).stream()
        .map(line -> line.replaceAll("\"(time|data_ms|step_ms)\":[^,}]*", ""))
        .toList();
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
