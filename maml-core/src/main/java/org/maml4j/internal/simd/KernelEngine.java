package org.maml4j.internal.simd;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.LayerCall;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Workspace;

/** Passes on our own kernels, for float32 tensors on the CPU. Many threads may use it at once. */
public final class KernelEngine implements PassEngine {
  private final Function<List<Operation>, Kernels> kernels;
  private final boolean selective;

  /** A thread's arrays, which the garbage collector may take when it is short of room. */
  private final ThreadLocal<SoftReference<Workspace>> workspaces =
      ThreadLocal.withInitial(() -> new SoftReference<>(null));

  private KernelEngine(Function<List<Operation>, Kernels> kernels, boolean selective) {
    this.kernels = kernels;
    this.selective = selective;
  }

  /** Takes other kernels, for all layers that have rules. */
  public KernelEngine(Kernels kernels) {
    this(layers -> kernels, false);
  }

  /** Takes the vector kernels for all layers that have rules, as a run's plan needs. */
  public static KernelEngine always() {
    return new KernelEngine(SimdNetwork::vectorKernels, false);
  }

  /** Takes them only for passes that gain, and that need at most a quarter of the heap. */
  public static KernelEngine whereItPays() {
    return new KernelEngine(SimdNetwork::vectorKernels, true);
  }

  /** Says why the kernels cannot run these layers, on examples of some shape. */
  public static Optional<String> obstacle(List<Operation> layers, Shape example) {
    return Operation.parameters(layers).isEmpty()
        ? Optional.of("the network's body has no weights")
        : new SimdNetwork(layers, example, false).obstacle();
  }

  /**
   * Tells whether layers gain. A dense layer does too little with each weight to pay for copying
   * it.
   */
  public static boolean pays(List<Operation> layers) {
    return layers.stream().flatMap(Operation::parts).anyMatch(Convolution.class::isInstance);
  }

  @Override
  public boolean takes(LayerCall call) {
    NDArray x = call.x();
    if (x.getDataType() != DataType.FLOAT32
        || x.getDevice().isGpu()
        || (selective && !pays(call.layers()))) {
      return false;
    }
    SimdNetwork network = network(call);
    double floats = SimdSize.of(network).example() * KernelPass.examplesAtOnce(call);
    return network.obstacle().isEmpty()
        && !(selective && floats * Float.BYTES > Runtime.getRuntime().maxMemory() / 4.0);
  }

  private static SimdNetwork network(LayerCall call) {
    return new SimdNetwork(call.layers(), call.x().getShape().slice(1), call.inputGradient());
  }

  @Override
  public Forward forward(LayerCall call) {
    Kernels ready = kernels.apply(call.layers());
    return new KernelPass(network(call), call, () -> workspace(ready).scope());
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
