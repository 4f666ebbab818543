package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.Map;
import org.maml4j.internal.torch.Script;

/**
 * A layer that is linear in its input and in its weights, of which each task has its own copy. Its
 * rules are {@link DenseRules} or {@link StridedRules}.
 *
 * <p>They have the four functions of a {@link Pass}. {@code flows} gathers {@code [x, dz, tx, tdz]}
 * as these become known, and {@code first} says that {@code x} is the data.
 */
final class FusedBilinear implements FusedLayer {
  private final Script rules;
  private final TaskParameter weight;
  private final int size;
  private final boolean first;

  /** Creates the fused layer; {@code size} is the one number that the rules need. */
  FusedBilinear(String rules, int size, String name, GroupSetup setup, boolean first) {
    this.rules = setup.arithmetic().compile(rules);
    this.weight = new TaskParameter(name, setup);
    this.size = size;
    this.first = first;
  }

  @Override
  public Pass forward(NDManager owner, NDArray x, Phase phase) {
    NDArray w = weight.at(phase.step());
    NDArray z = rules.run(owner, "forward", x, w, size).head();
    NDList flows = new NDList(x);
    return new Pass() {
      @Override
      public NDArray output() {
        return z;
      }

      @Override
      public NDArray backward(NDArray dz) {
        flows.add(dz);
        NDList gradients = rules.run(owner, "backward", flows, w, first, size);
        weight.receive(gradients.get(1), phase);
        return gradients.head();
      }

      @Override
      public NDArray tangent(NDArray tx) {
        flows.add(tx);
        return rules.run(owner, "tangent", flows, w, weight.direction(), first, size).head();
      }

      @Override
      public NDArray tangentBackward(NDArray tdz) {
        flows.add(tdz);
        NDList tangents =
            rules.run(owner, "tangent_backward", flows, w, weight.direction(), first, size);
        weight.correct(tangents.get(1));
        return tangents.head();
      }
    };
  }

  @Override
  public void collect(NDManager owner, Map<String, NDArray> gradient) {
    weight.collect(owner, gradient);
  }
}
