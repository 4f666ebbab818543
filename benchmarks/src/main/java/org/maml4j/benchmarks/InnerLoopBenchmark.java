package org.maml4j.benchmarks;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.maml4j.Adaptation;
import org.maml4j.Network;
import org.maml4j.internal.batches.InnerLoop;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.episodes.AutogradLoop;
import org.maml4j.internal.tape.FusedLoop;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;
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

/** One task's meta-gradient on one thread. An inner step costs the difference from no steps. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 1, time = 3)
@Measurement(iterations = 1, time = 3)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class InnerLoopBenchmark {
  @Param({"fc-5w5s", "cnn-5w5s", "cnn4-5w1s"})
  public String workload;

  @Param({"fused", "autograd"})
  public String innerLoop;

  @Param({"2", "1"})
  public int order;

  @Param({"0", "1", "5"})
  public int steps;

  private InnerLoop loop;
  private InnerSettings protocol;
  private Weights weights;
  private MicroBatch task;

  /** Builds the loop and draws the task. */
  @Setup
  public void open() {
    Torch.useThreads(1);
    Workload work = Workload.named(workload);
    Network network = work.network();
    loop = innerLoop.equals("fused") ? FusedLoop.of(network) : new AutogradLoop(network);
    InnerSettings second = new InnerSettings(Adaptation.of(work.fastLr()), steps, false, 0);
    protocol = order == 1 ? second.firstOrder() : second;
    weights = new Weights(network.init(0), network.frozen(), DataType.FLOAT32, Device.cpu());
    task = new MicroBatch(0, 0, 0, List.of(work.source().apply(0)));
  }

  /** Adapts, and differentiates the query loss. */
  @Benchmark
  public Object metaGradient() {
    try (NDManager scope = Torch.newManager(Device.cpu())) {
      return loop.metaGradient(weights.view(scope), task, protocol).outcomes();
    }
  }

  /** Frees the weights. */
  @TearDown
  public void close() {
    weights.close();
  }
}
