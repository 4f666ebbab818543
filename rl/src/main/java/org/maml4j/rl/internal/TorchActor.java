package org.maml4j.rl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.function.UnaryOperator;
import org.maml4j.Context;
import org.maml4j.Learner;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

/** A learner's policy at its current weights, which records no graph and keeps no tensor. */
public final class TorchActor implements UnaryOperator<double[]>, AutoCloseable {
  private final Network network;
  private final int size;
  private final NDManager manager;
  private final Parameters weights;

  /** Takes observations of this size. */
  public TorchActor(Learner learner, int size) {
    Parameters own = learner.parameters();
    this.network = learner.network();
    this.size = size;
    this.manager = Torch.newManager(own.tensors().get(0).getDevice());
    this.weights = Parameters.of(own.names(), Autograd.constants(manager, own.tensors()));
  }

  @Override
  public double[] apply(double[] observations) {
    try (NDManager step = manager.newSubManager()) {
      PlainArray rows = PlainArray.of(observations, observations.length / size, size);
      NDArray x = Tensors.upload(step, rows, weights.tensors().get(0).getDataType());
      return PlainArray.of(network.forward(weights, x, Context.testing())).toDoubles();
    }
  }

  @Override
  public void close() {
    manager.close();
  }
}
