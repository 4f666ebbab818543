package org.maml4j.internal.simd;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.LayerCall;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.VectorSupport;
import org.maml4j.kernels.internal.Workspace;

/** Passes on our own kernels, for float32 tensors on the CPU. Many threads may use it at once. */
public final class KernelEngine implements PassEngine {
  /**
   * Below this many multiplications for one example, crossing over to the kernels costs more than
   * it saves.
   */
  static final long SMALLEST = Long.getLong("smallest", 0);

  private final Function<List<Operation>, Kernels> kernels;
  private final long smallest;

  /** A thread's arrays, which the garbage collector may take when it is short of room. */
  private final ThreadLocal<SoftReference<Workspace>> workspaces =
      ThreadLocal.withInitial(() -> new SoftReference<>(null));

  /** Takes the vector kernels, which must have no obstacle, for all networks on which they pay. */
  public KernelEngine() {
    this.kernels = layers -> VectorSupport.kernels(SimdNetwork.usesAllKernels(layers));
    this.smallest = SMALLEST;
  }

  /** Takes other kernels, for networks of any size. */
  public KernelEngine(Kernels kernels) {
    this.kernels = layers -> kernels;
    this.smallest = 0;
  }

  /** Says why the vector kernels would not run these layers, on examples of some shape. */
  public static Optional<String> obstacle(List<Operation> layers, Shape example) {
    return obstacle(new SimdNetwork(layers, example, false), layers, example, SMALLEST);
  }

  private static Optional<String> obstacle(
      SimdNetwork network, List<Operation> layers, Shape example, long smallest) {
    long[] products = {0};
    Operation.visit(
        layers,
        example,
        (layer, input) -> {
          if (layer instanceof Dense || layer instanceof Convolution) {
            products[0] +=
                layer.parameters().get(0).shape().size() * layer.output(input).slice(1).size();
          }
        });
    return network
        .obstacle()
        .or(
            () ->
                Optional.of("the network is too small to gain from the kernels")
                    .filter(
                        reason ->
                            products[0] < smallest || Operation.parameters(layers).isEmpty()));
  }

  private static boolean isFloats(NDArray x) {
    return x.getDataType() == DataType.FLOAT32 && !x.getDevice().isGpu();
  }

  @Override
  public boolean takes(List<Operation> layers, NDArray x, boolean inputGradient) {
    Shape example = x.getShape().slice(1);
    return isFloats(x)
        && obstacle(new SimdNetwork(layers, example, inputGradient), layers, example, smallest)
            .isEmpty();
  }

  @Override
  public Forward forward(LayerCall call) {
    SimdNetwork network =
        new SimdNetwork(call.layers(), call.x().getShape().slice(1), call.inputGradient());
    Kernels ready = kernels.apply(call.layers());
    return new KernelPass(network, call, () -> workspace(ready).scope());
  }

  private Workspace workspace(Kernels ready) {
    Workspace workspace = workspaces.get().get();
    if (workspace == null) {
      workspace = new Workspace(ready);
      workspaces.set(new SoftReference<>(workspace));
    }
    return workspace;
  }
}
