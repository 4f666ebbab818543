package org.maml4j.internal.episodes;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.Wrapper;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Autograd.Graph;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

/**
 * A network without its head, and so without a fixed number of ways.
 *
 * @param dropped the parameters that only the head uses
 * @param features how many the body makes of an example
 */
public record Body(Network network, List<String> dropped, long features) implements Wrapper {
  /** Finds out what the body uses, by running it on two blank examples. */
  public static Body of(Network network, Shape input) {
    Map<String, PlainArray> values = network.init(0);
    List<String> names = new ArrayList<>(values.keySet());
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      List<NDArray> leaves =
          Autograd.leaves(
              manager,
              values.values().stream()
                  .map(v -> Tensors.upload(manager, v, DataType.FLOAT32))
                  .toList());
      NDArray x =
          Tensors.upload(
              manager, PlainArray.filled(0, new Shape(2).addAll(input)), DataType.FLOAT32);
      NDArray features = network.body(Parameters.of(names, leaves), x, Context.testing());
      if (features.getShape().dimension() != 2) {
        throw new InputException(
            "The network's body makes %s of two examples, but features must be [example, feature]. Flatten them."
                .formatted(features.getShape()));
      }
      List<Integer> unused = Autograd.of(manager, features.sum(), leaves, Graph.FREE).unused();
      List<String> idle = unused.stream().map(names::get).toList();
      // Statistics take no gradient, so each goes with its norm's scale.
      List<String> dropped =
          idle.stream()
              .filter(
                  name ->
                      !RunningStatistics.includes(name)
                          || idle.contains(name.replaceFirst("running_\\w+$", "weight")))
              .toList();
      return new Body(network, dropped, features.getShape().tail());
    }
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    Map<String, PlainArray> values = new LinkedHashMap<>(network.init(seed));
    dropped.forEach(values::remove);
    return values;
  }

  @Override
  public Set<String> frozen() {
    Set<String> frozen = new HashSet<>(network.frozen());
    dropped.forEach(frozen::remove);
    return frozen;
  }

  @Override
  public List<String> norms() {
    return network.norms().stream().filter(name -> !dropped.contains(name + ".weight")).toList();
  }
}
