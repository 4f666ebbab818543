package org.maml4j.internal.tape;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.Wrapper;
import org.maml4j.internal.layers.LayerRunner;
import org.maml4j.internal.layers.NormRule;
import org.maml4j.internal.layers.NormSource;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.layers.TaskNorm;
import org.maml4j.internal.simd.KernelEngine;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

/**
 * What the tape would make of a network on our own kernels.
 *
 * @param obstacle why it can run none of it
 * @param pays whether that is faster than autograd
 */
public record TapeTrial(Optional<String> obstacle, boolean pays) {

  /** Finds out. A network that is no list of layers is run on two blank examples. */
  public static TapeTrial of(Network network, Shape input) {
    if (network instanceof TaskNorm) {
      return refused("our kernels have no rule for --norm task");
    } else if (network instanceof Wrapper wrapper) {
      return of(wrapper.network(), input);
    } else if (network instanceof Sequence sequence) {
      return of(sequence.stages(), sequence.input());
    }
    Offers offers = new Offers();
    Map<String, PlainArray> values = network.init(0);
    try (NDManager scope = Torch.newManager(Device.cpu())) {
      List<NDArray> weights =
          values.values().stream()
              .map(value -> Tensors.upload(scope, value, DataType.FLOAT32))
              .toList();
      NDArray x = scope.zeros(new Shape(2).addAll(input));
      network.body(Parameters.of(values.keySet(), weights), x, Context.testing().with(offers));
    } catch (RuntimeException e) {
      // Its first real pass reports the fault, if it is one.
      return refused("the network does not run on blank examples, which would show its layers");
    }
    return offers.trials.stream()
        .max(Comparator.comparing(TapeTrial::pays).thenComparing(trial -> trial.obstacle.isEmpty()))
        .orElse(refused("the network is not made of built-in layers"));
  }

  private static TapeTrial of(List<Operation> layers, Shape example) {
    Optional<String> obstacle = KernelEngine.obstacle(layers, example);
    return new TapeTrial(obstacle, obstacle.isEmpty() && KernelEngine.pays(layers));
  }

  private static TapeTrial refused(String reason) {
    return new TapeTrial(Optional.of(reason), false);
  }

  /** Notes what it is offered, and runs nothing. */
  private static final class Offers implements NormRule, LayerRunner {
    private final List<TapeTrial> trials = new ArrayList<>();

    @Override
    public NormSource source(String layer, int step, Shape values) {
      return NormSource.BATCH;
    }

    @Override
    public Optional<NDArray> run(
        List<Operation> layers, Parameters parameters, NDArray x, Context context) {
      if (!Operation.parameters(layers).isEmpty()) {
        trials.add(of(layers, x.getShape().slice(1)));
      }
      return Optional.empty();
    }
  }
}
