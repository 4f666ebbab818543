package org.maml4j.benchmarks;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Torch;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Filter;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.VectorSupport;
import org.maml4j.kernels.internal.Workspace;
import org.openjdk.jmh.annotations.AuxCounters;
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

/**
 * Each kernel beside libtorch's, on one thread. The counter {@code flops} is in operations a
 * nanosecond, which is GFLOP/s, and counts those of the textbook algorithm.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
@Warmup(iterations = 1, time = 2)
@Measurement(iterations = 2, time = 1)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class KernelBenchmark {
  private static final int EXAMPLES = 25;
  private static final Script TORCH =
      Script.of(
          """
          def last(x: Tensor) -> Tensor:
            return x.permute([0, 3, 1, 2])
          def forward(x: Tensor, w: Tensor, dz: Tensor, stride: int) -> Tensor:
            if x.size(2) == 1:
              return torch.mm(x.flatten(1), w.flatten(1).t())
            pad = w.size(2) // 2
            return torch.conv2d(x, w, None, [stride, stride], [pad, pad])
          def gradient(x: Tensor, w: Tensor, dz: Tensor, stride: int, of_x: bool) -> Tensor:
            if x.size(2) == 1:
              return torch.mm(dz.flatten(1), w.flatten(1)) if of_x else torch.mm(dz.flatten(1).t(), x.flatten(1))
            pad = w.size(2) // 2
            dx, dw, db = torch.convolution_backward(dz, x, w, None, [stride, stride], [pad, pad], [1, 1], False, [0, 0], 1,
                                                    [of_x, not of_x, False])
            return dx if of_x else dw
          def normalize(x: Tensor, scale: Tensor) -> Tensor:
            y = torch.relu_(torch.batch_norm(x, scale, scale, None, None, True, 0.0, 1e-5, False))
            return y if x.size(2) == 1 else torch.max_pool2d(y, [2, 2])
          """);

  /**
   * The input's side and channels, the outputs, and the kernel's size and stride; for 25 examples.
   */
  @Param({"1-256-128-1-1", "14-64-64-3-2", "42-32-32-3-1", "16-64-160-1-1"})
  public String shape;

  @Param({"simd", "libtorch"})
  public String kernels;

  private Workspace.Scope scope;
  private NDManager manager;
  private FeatureMap in;
  private Filter filter;
  private int stride;
  private long products;
  private float[] x;
  private float[] w;
  private float[] dz;
  private float[] result;
  private float[] places;
  private float[] terms;
  private NDList tensors;

  /** What was computed. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.OPERATIONS)
  public static class Work {
    public long flops;
  }

  /** Makes the operands, with channels last on both sides. */
  @Setup
  public void open() {
    int[] sizes = Stream.of(shape.split("-")).mapToInt(Integer::parseInt).toArray();
    int size = sizes[3];
    stride = sizes[4];
    in = new FeatureMap(sizes[0], sizes[0], sizes[1]);
    FeatureMap out = in.convolved(stride, sizes[2]);
    products = 2L * EXAMPLES * out.size() * size * size * in.channels();
    scope = new Workspace(VectorSupport.kernels(true)).scope();
    filter = Filter.of(in, size, stride, out.channels(), EXAMPLES);
    Torch.useThreads(1);
    manager = Torch.newManager(Device.cpu());
    tensors = new NDList();
    x = operand(new Shape(EXAMPLES, in.height(), in.width(), in.channels()));
    w = operand(new Shape(out.channels(), size, size, in.channels()));
    dz = operand(new Shape(EXAMPLES, out.height(), out.width(), out.channels()));
    tensors.add(manager.ones(new Shape(in.channels())));
    result = scope.filled((long) x.length + w.length + dz.length, 0);
    places = scope.take(x.length);
    terms = scope.filled(4L * in.channels(), 1);
  }

  private float[] operand(Shape layout) {
    NDArray values = manager.randomNormal(layout);
    tensors.add(TORCH.call(manager, "last", values).head());
    return Arrays.copyOf(values.toFloatArray(), (int) layout.size() + Kernels.PANEL);
  }

  private void either(Runnable simd, String function, Object... arguments) {
    if (kernels.equals("simd")) {
      simd.run();
    } else {
      TORCH.run(manager, function, arguments).close();
    }
  }

  /** The product or convolution. */
  @Benchmark
  public void forward(Work work) {
    work.flops += products;
    either(
        () -> filter.forward(scope, List.of(new Filter.Term(x, w, 0)), result),
        "forward",
        tensors.get(0),
        tensors.get(1),
        tensors.get(2),
        stride);
  }

  /** The input's gradient, from weights that are already turned. */
  @Benchmark
  public void inputGradient(Work work) {
    work.flops += products;
    either(
        () -> filter.inputGradient(scope, List.of(new Filter.Term(dz, w, 0)), result),
        "gradient",
        tensors.get(0),
        tensors.get(1),
        tensors.get(2),
        stride,
        true);
  }

  /** The weights' gradient. */
  @Benchmark
  public void weightGradient(Work work) {
    work.flops += products;
    either(
        () -> filter.weightGradient(scope, x, dz, result, 0),
        "gradient",
        tensors.get(0),
        tensors.get(1),
        tensors.get(2),
        stride,
        false);
  }

  /** Batch norm, ReLU and, on images, pooling: seven operations a value. */
  @Benchmark
  public void normalize(Work work) {
    work.flops += 7L * EXAMPLES * in.size();
    either(this::normalizeOnArrays, "normalize", tensors.get(0), tensors.get(3));
  }

  private void normalizeOnArrays() {
    Kernels own = scope.kernels();
    FeatureMap out = in.height() > 1 ? in.pooled() : in;
    own.sums(x, x, 0, EXAMPLES * in.positions(), in.channels(), terms);
    for (int row = 0; in.height() > 1 && row < EXAMPLES * out.height(); row++) {
      own.pool(in, x, 2 * row * in.row(), terms, result, places, row * out.row());
    }
    float[] pooled = in.height() > 1 ? result : x;
    own.combine(result, pooled, pooled, 0, EXAMPLES * out.positions(), in.channels(), terms, true);
  }

  /** Frees the tensors. */
  @TearDown
  public void close() {
    manager.close();
  }
}
