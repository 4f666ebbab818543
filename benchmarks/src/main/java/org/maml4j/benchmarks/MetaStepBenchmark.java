package org.maml4j.benchmarks;

import java.util.concurrent.TimeUnit;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.setup.Trainer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A whole meta-step, by the code that {@code train} runs: sampling, inner loops, sum and Adam. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 1, time = 5)
@Measurement(iterations = 1, time = 5)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class MetaStepBenchmark {
  @Param({"fc-5w5s", "cnn-5w5s", "cnn4-5w1s"})
  public String workload;

  /**
   * Options of {@code train} that replace the workload's, such as {@code
   * inner-loop:autograd+workers:1}.
   */
  @Param("none")
  public String options;

  private Trainer trainer;
  private long iteration;

  /** Builds the trainer. */
  @Setup
  public void open() {
    Workload work = Workload.named(workload);
    Config config = work.config();
    if (!options.equals("none")) {
      for (String option : options.split("\\+", -1)) {
        String[] parts = option.split(":", 2);
        config = config.with(parts[0], parts.length == 2 ? parts[1] : true);
      }
    }
    int ways = Integer.parseInt(String.valueOf(config.toMap().get("ways")));
    trainer = Trainer.open(config, work.source(ways), work.image());
  }

  /** Takes one step. */
  @Benchmark
  public Object metaStep() {
    return trainer.step(iteration++);
  }

  /** Frees the trainer. */
  @TearDown
  public void close() {
    trainer.close();
  }
}
