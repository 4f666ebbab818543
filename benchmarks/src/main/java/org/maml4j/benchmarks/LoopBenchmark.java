package org.maml4j.benchmarks;

import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.maml4j.Adaptation;
import org.maml4j.Learner;
import org.maml4j.Losses;
import org.maml4j.Maml;
import org.maml4j.MetaOptimizer;
import org.maml4j.Task;
import org.maml4j.internal.torch.Torch;
import org.maml4j.optim.Adam;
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

/** A meta-step as a researcher writes it on {@link Learner}, on one thread. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
@Warmup(iterations = 1, time = 15)
@Measurement(iterations = 1, time = 5)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class LoopBenchmark {
  @Param({"fc-5w5s", "cnn-5w5s", "cnn4-5w1s"})
  public String workload;

  @Param({"tape", "autograd"})
  public String path;

  /** Inner steps, or 0 for the workload's own. */
  @Param("0")
  public int steps;

  private Workload work;
  private Maml maml;
  private MetaOptimizer outer;
  private LongFunction<Task> tasks;
  private long drawn;

  /** Builds the meta-model. */
  @Setup
  public void open() {
    Torch.useThreads(1);
    work = Workload.named(workload);
    Adaptation adaptation = Adaptation.of(work.method().fastLr());
    maml =
        Maml.builder(work.network(), path.equals("tape") ? adaptation : adaptation.autograd())
            .build();
    outer = MetaOptimizer.of(maml, Adam.of(0.001));
    tasks = work.source();
  }

  /** Takes one step. */
  @Benchmark
  public void metaStep() {
    for (int i = 0; i < work.tasks(); i++) {
      Task task = tasks.apply(drawn++);
      try (Learner learner = maml.clone()) {
        while (learner.steps() < (steps == 0 ? work.method().steps() : steps)) {
          learner.adapt(Losses.crossEntropy(learner.forward(task.supportX()), task.supportY()));
        }
        outer.add(
            learner.metaGradient(
                Losses.crossEntropy(learner.forward(task.queryX()), task.queryY())));
      }
    }
    outer.step();
  }

  /** Frees the meta-model. */
  @TearDown
  public void close() {
    outer.close();
    maml.close();
  }
}
