package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.internal.torch.Tensors;

/**
 * Built-in layers, and all that one pass through them reads.
 *
 * @param weights the layers' parameters, in their order
 * @param norms by layer. All take their statistics in one way
 * @param inputGradient whether {@code x} needs a gradient
 * @param constant whether nothing does
 */
public record LayerCall(
    List<Operation> layers,
    Parameters weights,
    NDArray x,
    Context context,
    Map<String, NormSource> norms,
    boolean inputGradient,
    boolean constant) {

  /** Returns what gradients are by: the weights, then {@code x} if it needs one. */
  public List<NDArray> inputs() {
    List<NDArray> inputs = weights.tensors();
    if (inputGradient) {
      inputs.add(x);
    }
    return inputs;
  }

  /** Runs the layers by autograd, on other tensors in place of the {@link #inputs}. */
  public NDArray byAutograd(NDManager owner, List<NDArray> inputs) {
    // libtorch's own batch norm has a wrong third derivative, and the one by leading rows has not.
    NormRule chosen =
        (layer, step, values) -> {
          NormSource source = Objects.requireNonNull(norms.get(layer));
          return new NormSource(
              source.rows() == 0 ? values.head() : source.rows(),
              source.given(),
              source.observer());
        };
    int count = weights.names().size();
    return Operation.chain(
        layers,
        Parameters.of(weights.names(), inputs.subList(0, count)),
        Tensors.share(owner, inputGradient ? inputs.get(count) : x),
        context.with(chosen));
  }
}
