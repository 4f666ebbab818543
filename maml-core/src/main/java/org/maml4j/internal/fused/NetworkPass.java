package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.List;

/** A pass through the whole network and its loss. Closing it frees the activations. */
final class NetworkPass implements AutoCloseable {
  private final NDManager manager;
  private final NDArray input;
  private final List<Pass> passes = new ArrayList<>();
  private final FusedLoss loss;

  NetworkPass(
      NDManager parent, List<FusedLayer> fused, Examples examples, Phase phase, double smoothing) {
    manager = parent.newSubManager();
    input = examples.x();
    NDArray x = input;
    for (FusedLayer each : fused) {
      Pass pass = each.forward(manager, x, phase);
      passes.add(pass);
      x = pass.output();
    }
    loss = new FusedLoss(manager, x, examples.y(), smoothing, phase.supportRows(), examples.ways());
  }

  /**
   * A part of the {@link Inputs}, and its targets {@code [example, task, …]} for so many outputs.
   */
  record Examples(NDArray x, NDArray y, int ways) {}

  FusedLoss loss() {
    return loss;
  }

  void backward() {
    NDArray gradient = loss.gradient();
    for (int i = passes.size() - 1; i >= 0; i--) {
      gradient = passes.get(i).backward(gradient);
    }
  }

  /** Takes {@code v} back through this inner step: {@code v ← v − α H v}. */
  void correct() {
    NDArray tangent = input;
    for (Pass pass : passes) {
      tangent = pass.tangent(tangent);
    }
    tangent = loss.tangent(tangent);
    for (int i = passes.size() - 1; i >= 0; i--) {
      tangent = passes.get(i).tangentBackward(tangent);
    }
  }

  @Override
  public void close() {
    manager.close();
  }
}
