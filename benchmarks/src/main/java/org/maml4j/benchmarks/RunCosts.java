package org.maml4j.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.Score;

/** Measures what a run folder costs: time within one run, and memory over many runs. */
public final class RunCosts {
  private static final int RUNS = 200;
  private static final int REPORT_EVERY = 25;

  private RunCosts() {}

  /** Takes {@code time} or {@code memory}, an empty folder, and options as {@code NAME=VALUE}. */
  public static void main(String[] args) throws IOException {
    Config config = Config.defaults().with("runs-dir", args[1]);
    for (String option : List.of(args).subList(2, args.length)) {
      String[] parts = option.split("=", 2);
      config = config.with(parts[0], parts[1]);
    }
    if (args[0].equals("time")) {
      time(Config.of(Map.of("iterations", 2000, "test-tasks", 0)).with(config));
    } else {
      memory(Config.of(Map.of("iterations", 3, "valid-tasks", 16, "test-tasks", 16)).with(config));
    }
  }

  /** Counts as a cost all of a run's time that is neither a step nor a validation. */
  private static void time(Config config) {
    Clock clock = new Clock();
    Result result = Experiments.train(config, clock);
    double total = (System.nanoTime() - clock.start) / 1e6;
    double steps = result.stepMillis() * result.stepsTrained();
    double rest = total - steps - clock.validating / 1e6;
    System.out.printf(
        Locale.ROOT,
        "%d steps of %.1f ms. Logging and checkpoints: %.0f of %.0f ms, or %.2f %%; %.3f ms a"
            + " step%n",
        result.stepsTrained(),
        result.stepMillis(),
        rest,
        total,
        100 * rest / total,
        rest / result.stepsTrained());
  }

  private static void memory(Config config) throws IOException {
    for (int run = 1; run <= RUNS; run++) {
      Experiments.train(config.with("seed", run));
      if (run % REPORT_EVERY == 0) {
        ManagementFactory.getMemoryMXBean().gc();
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
          System.out.printf(
              Locale.ROOT,
              "%3d runs: heap %.1f MB, resident %d MB, %d threads, %d open files%n",
              run,
              ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1048576.0,
              status("VmRSS") / 1024,
              status("Threads"),
              open.count());
        }
      }
    }
  }

  private static long status(String key) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith(key))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  /** A validation lasts from the event before it to its own. */
  private static final class Clock implements Listener {
    private long start;
    private long latest;
    private long validating;

    @Override
    public void started(Path dir, Config config) {
      start = System.nanoTime();
    }

    @Override
    public void update(String activity, long done, long total) {
      latest = activity.equals("Training") ? System.nanoTime() : latest;
    }

    @Override
    public void logged(long iteration, Score score, double stepMillis) {
      latest = System.nanoTime();
    }

    @Override
    public void validated(long iteration, Score score, boolean best) {
      validating += System.nanoTime() - latest;
    }
  }
}
