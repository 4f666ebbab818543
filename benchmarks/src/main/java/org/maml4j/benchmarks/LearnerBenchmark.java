package org.maml4j.benchmarks;

import java.util.concurrent.TimeUnit;
import org.maml4j.Adaptation;
import org.maml4j.Learner;
import org.maml4j.Losses;
import org.maml4j.Maml;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The library's two verbs, on one task. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
@Warmup(iterations = 1, time = 3)
@Measurement(iterations = 1, time = 3)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class LearnerBenchmark {
  @Param({"fc-5w5s", "cnn-5w5s", "cnn4-5w1s"})
  public String workload;

  @Param({"2", "1"})
  public int order;

  private Maml maml;
  private Task task;

  /** Builds the meta-model and draws a task. */
  @Setup
  public void open() {
    Workload work = Workload.named(workload);
    Adaptation adaptation = Adaptation.of(work.method().fastLr());
    maml = Maml.builder(work.network(), order == 1 ? adaptation.firstOrder() : adaptation).build();
    task = work.source().apply(0);
  }

  /** Makes and frees a learner. */
  @Benchmark
  public void cloneAndClose() {
    maml.clone().close();
  }

  /** Takes one inner step on a fresh learner. */
  @Benchmark
  public void adapt() {
    try (Learner learner = maml.clone()) {
      learner.adapt(Losses.crossEntropy(learner.forward(task.supportX()), task.supportY()));
    }
  }

  /** Frees the meta-model. */
  @TearDown
  public void close() {
    maml.close();
  }
}
