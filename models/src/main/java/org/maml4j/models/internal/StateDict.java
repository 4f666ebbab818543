package org.maml4j.models.internal;

import ai.djl.ndarray.types.DataType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/**
 * How a model's weights appear in the {@code state_dict} of its learn2learn counterpart.
 *
 * @param buffers whether each norm has running statistics there
 * @param aliases prefixes of names that are listed a second time, under another prefix
 */
public record StateDict(boolean buffers, Map<String, String> aliases) {
  /** The parameters and nothing else. */
  public static final StateDict PLAIN = new StateDict(false, Map.of());

  private static final Pattern BUFFER =
      Pattern.compile(".*\\.normalize\\.(running_mean|running_var|num_batches_tracked)");

  /** Returns the key map that a spec declares. */
  public static StateDict of(ModelSpec model) {
    return new StateDict(model.has(Trait.NORM_BUFFERS), model.aliases());
  }

  /** Returns every key. Running statistics that were not kept are those of having seen nothing. */
  public Map<String, PlainArray> fromWeights(Map<String, PlainArray> weights) {
    Map<String, PlainArray> state = new LinkedHashMap<>();
    weights.forEach(
        (name, weight) -> {
          state.put(name, weight);
          if (buffers && name.matches("[^/]*\\.normalize\\.bias")) {
            String norm = name.substring(0, name.lastIndexOf('.'));
            state.putIfAbsent(norm + ".running_mean", filledLike(weight, 0));
            state.putIfAbsent(norm + ".running_var", filledLike(weight, 1));
            state.put(norm + ".num_batches_tracked", PlainArray.of(new long[] {0}));
          }
        });
    for (String name : List.copyOf(state.keySet())) {
      aliases.forEach((own, alias) -> state.putIfAbsent(rename(name, own, alias), state.get(name)));
    }
    return state;
  }

  /**
   * Returns the parameters. One that is listed twice may stand under either name.
   *
   * @param statistics whether to keep running means and variances too
   */
  public Map<String, PlainArray> toWeights(Map<String, PlainArray> state, boolean statistics) {
    Map<String, PlainArray> weights = new LinkedHashMap<>();
    state.forEach(
        (key, tensor) -> {
          String name = key;
          for (Map.Entry<String, String> alias : aliases.entrySet()) {
            name = rename(name, alias.getValue(), alias.getKey());
          }
          boolean unused =
              BUFFER.matcher(name).matches() && !(statistics && name.contains(".running_"));
          PlainArray twin = unused ? null : weights.put(name, tensor);
          if (twin != null && !twin.equals(tensor)) {
            throw new InputException(name + " is listed under two names, with different values.");
          }
        });
    return weights;
  }

  private static String rename(String name, String prefix, String replacement) {
    return name.startsWith(prefix) ? replacement + name.substring(prefix.length()) : name;
  }

  private static PlainArray filledLike(PlainArray model, double value) {
    double[] values = new double[(int) model.shape().size()];
    Arrays.fill(values, value);
    PlainArray exact = PlainArray.of(values, values.length);
    return model.type() == DataType.FLOAT64
        ? exact
        : PlainArray.of(exact.toFloats(), values.length);
  }
}
