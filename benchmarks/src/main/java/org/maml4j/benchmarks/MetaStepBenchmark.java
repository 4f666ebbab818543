package org.maml4j.benchmarks;

import java.util.concurrent.TimeUnit;
import org.maml4j.experiments.internal.run.Trainer;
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
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
// The compiler threads compete with the workers at first.
@Warmup(iterations = 1, time = 15)
@Measurement(iterations = 1, time = 5)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class MetaStepBenchmark {
  @Param({"fc-5w5s", "cnn-5w5s", "cnn4-5w1s", "meta-sgd-5w1s", "protonet-60w", "resnet12-5w1s"})
  public String workload;

  /**
   * Options of {@code train} that replace the workload's, such as {@code
   * inner-loop:autograd+workers:1}.
   */
  @Param({
    "none",
    "inner-loop:tape",
    "kernels:libtorch",
    "inner-loop:autograd",
    "workers:1",
    "precision:bf16"
  })
  public String options;

  private Trainer trainer;
  private long iteration;

  /** Builds the trainer. */
  @Setup
  public void open() {
    trainer = Workload.named(workload).trainer(options);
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
