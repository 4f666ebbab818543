package org.maml4j.benchmarks;

import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.maml4j.Task;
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
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Drawing the tasks of one meta-batch, on one thread. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 1, time = 2)
@Measurement(iterations = 1, time = 2)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class SamplingBenchmark {
  @Param({"fc-5w5s", "cnn-5w5s", "cnn4-5w1s"})
  public String workload;

  private LongFunction<Task> source;
  private int tasks;
  private long next;

  /** Opens the data. */
  @Setup
  public void open() {
    Workload work = Workload.named(workload);
    source = work.source();
    tasks = work.tasks();
  }

  /** Draws a meta-batch. */
  @Benchmark
  public void metaBatch(Blackhole sink) {
    for (int i = 0; i < tasks; i++) {
      sink.consume(source.apply(next++));
    }
  }
}
