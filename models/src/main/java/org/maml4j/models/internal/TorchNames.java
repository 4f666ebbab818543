package org.maml4j.models.internal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/**
 * The keys of a model's tensors in its PyTorch counterpart, as {@code torch.save} files have them.
 */
public final class TorchNames {
  private TorchNames() {}

  /** Returns a tensor's key. */
  public static String of(ModelSpec model, String name) {
    for (Map.Entry<String, String> prefix : model.torchNames().entrySet()) {
      if (name.startsWith(prefix.getKey())) {
        return prefix.getValue() + name.substring(prefix.getKey().length());
      }
    }
    return name;
  }

  /** Returns a tensor's key, and any others under which it is listed again. */
  public static List<String> all(ModelSpec model, String name) {
    List<String> keys = new ArrayList<>(List.of(of(model, name)));
    model
        .aliases()
        .forEach(
            (prefix, other) -> {
              for (String key : List.copyOf(keys)) {
                if (key.startsWith(prefix)) {
                  keys.add(other + key.substring(prefix.length()));
                }
              }
            });
    return keys;
  }

  /** Returns the state dict of a network with a run's weights, less the algorithm's own state. */
  public static Map<String, PlainArray> stateDict(
      ModelSpec model, Network network, Map<String, PlainArray> weights) {
    Map<String, PlainArray> own = new LinkedHashMap<>(network.buffers());
    if (model.has(Trait.NORM_BUFFERS)) {
      own.putAll(new RunningStatistics(network.norms(), 0).init(weights, own));
      network
          .norms()
          .forEach(norm -> own.put(norm + ".num_batches_tracked", PlainArray.of(new long[] {0})));
    }
    Map<String, PlainArray> state = new LinkedHashMap<>();
    weights.forEach(
        (name, value) -> {
          if (!name.contains("/") && (own.containsKey(name) || !RunningStatistics.includes(name))) {
            all(model, name).forEach(key -> state.put(key, value));
          }
        });
    own.forEach((name, value) -> all(model, name).forEach(key -> state.putIfAbsent(key, value)));
    return state;
  }
}
