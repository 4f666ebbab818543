package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.InputException;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.layers.BatchNorm;
import org.maml4j.internal.layers.NormRule;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;

/**
 * The mean and variance that each norm layer has seen in training, after 0 … {@code steps} inner
 * steps. The last set has PyTorch's names, and also serves any later step.
 */
public record RunningStatistics(List<String> layers, int steps) {
  /** Keeps none. */
  public static final RunningStatistics NONE = new RunningStatistics(List.of(), 0);

  private static final Script SCRIPT =
      Script.of(
          """
          def mean(xs: List[Tensor]) -> Tensor:
            return xs[0] if len(xs) == 1 else torch.stack(xs).mean(0)
          """);

  /** Tells whether a tensor is a running mean or variance. */
  public static boolean includes(String name) {
    return name.endsWith(".running_mean") || name.endsWith(".running_var");
  }

  /** Tells whether some tensors include running statistics other than the initial 0 and 1. */
  public static boolean haveSeenData(Map<String, PlainArray> state) {
    return state.entrySet().stream()
        .filter(each -> includes(each.getKey()) && each.getValue().type().isFloating())
        .anyMatch(
            each -> {
              double initial = each.getKey().endsWith("mean") ? 0 : 1;
              return Arrays.stream(each.getValue().toDoubles()).anyMatch(x -> x != initial);
            });
  }

  /** Returns a network's buffers, or else the statistics of a norm that has seen nothing. */
  public Map<String, PlainArray> init(
      Map<String, PlainArray> weights, Map<String, PlainArray> buffers) {
    Map<String, PlainArray> state = new LinkedHashMap<>();
    for (int step = 0; step <= steps; step++) {
      for (String layer : layers) {
        PlainArray scale =
            weights.getOrDefault(layer + ".weight", buffers.get(layer + ".running_mean"));
        if (scale == null) {
          throw new InputException(
              "The network lists %s in norms(), but has no parameter %s.weight. Name its scale so."
                  .formatted(layer, layer));
        }
        state.put(
            name(layer, step, "mean"),
            buffers.getOrDefault(layer + ".running_mean", PlainArray.filled(0, scale.shape())));
        state.put(
            name(layer, step, "var"),
            buffers.getOrDefault(layer + ".running_var", PlainArray.filled(1, scale.shape())));
      }
    }
    return state;
  }

  /** Returns the statistics' names. */
  Set<String> names() {
    Set<String> names = new HashSet<>();
    for (int step = 0; step <= steps; step++) {
      for (String layer : layers) {
        names.addAll(List.of(name(layer, step, "mean"), name(layer, step, "var")));
      }
    }
    return names;
  }

  /** Normalises by the statistics in a state. */
  public NormRule in(Parameters state) {
    return BatchNorm.byGiven(
        (layer, step) ->
            new NDList(state.get(name(layer, step, "mean")), state.get(name(layer, step, "var"))));
  }

  private String name(String layer, int step, String moment) {
    if (!layers.contains(layer)) {
      throw new InputException(
          "The network normalises in the layer %s, but does not list it in norms(). Add it there."
              .formatted(layer));
    }
    return (step < steps ? "step-" + step + "/" : "") + layer + ".running_" + moment;
  }

  /** Collects what some passes observe. */
  public final class Recording implements BatchNorm.Observer {
    private final NDManager owner;
    private final Map<String, List<NDArray>> seen = new HashMap<>();

    /** Starts with nothing seen. */
    public Recording(NDManager owner) {
      this.owner = owner;
    }

    @Override
    public void observe(String layer, int step, NDList moments) {
      NDList kept = Tensors.share(owner, moments);
      seen.computeIfAbsent(name(layer, step, "mean"), n -> new ArrayList<>()).add(kept.get(0));
      seen.computeIfAbsent(name(layer, step, "var"), n -> new ArrayList<>()).add(kept.get(1));
    }

    /**
     * Returns the mean over the passes, for each statistic that was observed. A step without a pass
     * takes the step before's, as ANIL and Reptile make none at their last weights.
     */
    public Parameters means() {
      Map<String, NDArray> means = new HashMap<>();
      seen.forEach((name, values) -> means.put(name, SCRIPT.call(owner, "mean", values).head()));
      for (int step = 1; step <= steps; step++) {
        for (String layer : layers) {
          for (String moment : List.of("mean", "var")) {
            NDArray earlier = means.get(name(layer, step - 1, moment));
            if (earlier != null) {
              means.putIfAbsent(name(layer, step, moment), earlier);
            }
          }
        }
      }
      return Parameters.of(means);
    }
  }
}
