package org.maml4j.internal.tape;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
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
import org.maml4j.internal.simd.KernelEngine;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

/** Finds out whether the tape would run any of a network on our own kernels. */
public final class TapeTrial {
  private TapeTrial() {}

  /** Says why it would not. A network that is no list of layers is run on two blank examples. */
  public static Optional<String> obstacle(Network network, Shape input) {
    if (network instanceof Wrapper wrapper) {
      return obstacle(wrapper.network(), input);
    } else if (network instanceof Sequence sequence) {
      return KernelEngine.obstacle(sequence.stages(), sequence.input());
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
      return Optional.of("the network does not run on blank examples, which would show its layers");
    }
    return offers.obstacles.contains(Optional.<String>empty())
        ? Optional.empty()
        : offers.obstacles.stream()
            .findFirst()
            .orElse(Optional.of("the network is not made of built-in layers"));
  }

  /** Notes what it is offered, and runs nothing. */
  private static final class Offers implements NormRule, LayerRunner {
    private final List<Optional<String>> obstacles = new ArrayList<>();

    @Override
    public NormSource source(String layer, int step, Shape values) {
      return NormSource.BATCH;
    }

    @Override
    public Optional<NDArray> run(
        List<Operation> layers, Parameters parameters, NDArray x, Context context) {
      if (!Operation.parameters(layers).isEmpty()) {
        obstacles.add(KernelEngine.obstacle(layers, x.getShape().slice(1)));
      }
      return Optional.empty();
    }
  }
}
