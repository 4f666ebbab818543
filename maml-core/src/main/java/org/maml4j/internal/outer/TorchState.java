package org.maml4j.internal.outer;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;

/** A state in libtorch's tensors. */
final class TorchState implements MetaState {
  /** The newest step's share in a running mean, as in PyTorch's batch norm. */
  private static final double MOMENTUM = 0.1;

  private final TorchComputation computation;
  private final Weights weights;
  private final NDManager sums;

  /** Made at its first use, since a state on another machine takes no step. */
  private @Nullable Descent descent;

  private record Packed(NDArray values) implements Gradient {
    @Override
    public void add(Gradient next) {
      values.addi(((Packed) next).values);
      next.close();
    }

    @Override
    public PlainArray toPlain() {
      return PlainArray.of(values);
    }

    @Override
    public void close() {
      values.close();
    }
  }

  TorchState(TorchComputation computation, Map<String, PlainArray> values) {
    BatchAlgorithm algorithm = computation.algorithm();
    Hardware hardware = computation.hardware();
    this.computation = computation;
    this.weights =
        new Weights(
            values,
            algorithm.frozen(),
            algorithm.averaged(),
            hardware.precision(),
            hardware.deviceOf(0));
    this.sums = Torch.newManager(weights.device());
  }

  private Descent descent() {
    if (descent == null) {
      descent = new Descent(weights, computation.optimizer());
    }
    return descent;
  }

  @Override
  public Part step(MicroBatch batch, int worker) {
    try (NDManager scope = Torch.newManager(computation.hardware().deviceOf(worker))) {
      Update update = computation.algorithm().step(weights.view(scope), batch);
      return new Part(new Packed(weights.pack(sums, update.gradient())), update.outcomes());
    }
  }

  @Override
  public List<List<Outcome>> evaluate(MicroBatch batch, int worker, boolean everyStep) {
    try (NDManager scope = Torch.newManager(computation.hardware().deviceOf(worker))) {
      return computation.algorithm().evaluate(weights.view(scope), batch, everyStep);
    }
  }

  @Override
  public Gradient upload(PlainArray sum) {
    return new Packed(Tensors.upload(sums, sum, sum.type()));
  }

  @Override
  public double descend(
      Gradient sum,
      Supplier<Gradient> again,
      int count,
      long iteration,
      double rate,
      Clipping clipping) {
    NDArray packed = ((Packed) sum).values;
    try (NDArray gradient = weights.gradientIn(sums, packed)) {
      double norm = descent().step(gradient, count, iteration, rate, clipping);
      // Until there are enough steps, a plain mean forgets the initial values sooner.
      weights.blend(packed, count, Math.max(MOMENTUM, 1.0 / (iteration + 1)));
      return norm;
    }
  }

  @Override
  public Map<String, PlainArray> weights() {
    return weights.toPlain();
  }

  @Override
  public void loadWeights(Map<String, PlainArray> values) {
    weights.load(values);
  }

  @Override
  public Map<String, PlainArray> optimizerState() {
    return descent().toPlain();
  }

  @Override
  public void loadOptimizerState(Map<String, PlainArray> state) {
    descent().load(state);
  }

  @Override
  public void close() {
    if (descent != null) {
      descent.close();
    }
    sums.close();
    weights.close();
  }
}
