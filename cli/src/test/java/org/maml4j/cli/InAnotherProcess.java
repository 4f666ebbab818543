package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.experiments.internal.store.RunFolder;

/** For tests that train in a second JVM, and watch its run folder. */
@Timeout(600)
abstract class InAnotherProcess {
  private static final int ENDLESS = 100_000_000;
  private static final String OPTIONS =
      "--dataset sinusoid --width 256 --meta-batch-size 2 --micro-batch 2 --intra-op-threads 1"
          + " --log-every 2 --checkpoint-every 3 --valid-every 5 --valid-tasks 2 --test-tasks 2";

  @TempDir Path dir;
  Process process;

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
  RunFolder train(String runs, long iterations) {
    StringWriter err = new StringWriter();
    Main main = new Main(new PrintWriter(err), new PlainDisplay(new PrintWriter(err)));
    assertThat(main.run(arguments(runs, iterations))).as("%s", err).isZero();
    return RunFolder.all(dir.resolve(runs)).get(0);
  }

  /** Starts to train in another JVM, after a line of shell. */
  void start(String shell, String... first) throws IOException {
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

  String log() throws IOException {
    return Files.readString(dir.resolve("log"));
  }

  void await(BooleanSupplier condition, long pauseNanos) throws IOException {
    while (!condition.getAsBoolean()) {
      if (!process.isAlive() || Thread.currentThread().isInterrupted()) {
        throw new AssertionError("The process ended or hung:\n" + log());
      }
      LockSupport.parkNanos(pauseNanos);
    }
  }

  void awaitProgress(RunFolder run) throws IOException {
    long before = saved(run);
    await(() -> run.status().path("iteration").asLong() > before, 5_000_000);
  }

  static long saved(RunFolder run) {
    return run.checkpoints().newest(warning -> {}).orElseThrow().checkpoint().iteration();
  }

  static boolean hasDraft(RunFolder run) {
    return Stream.of(run.checkpoints().dir().toFile().list()).anyMatch(f -> f.endsWith(".part"));
  }

  static List<String> timeless(RunFolder run) throws IOException {
    return Files.readAllLines(run.dir().resolve("history.jsonl")).stream()
        .map(line -> line.replaceAll("\"(time|data_ms|step_ms)\":[^,}]*", ""))
        .toList();
  }
}
