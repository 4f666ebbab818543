package org.maml4j.rl;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.layers.Layers;

/**
 * A network whose outputs are a distribution of actions: categorical logits, or else a Gaussian's
 * means and then its log deviations. Those are one learned vector, {@link #LOG_DEVIATION}, from 0.
 *
 * @param network gives an observation's logits or means
 */
public record Policy(Network network, Environment.Actions actions) implements Network {
  /** Names the parameter. */
  public static final String LOG_DEVIATION = "policy/log_deviation";

  /** Refuses batch norm, under which an action would depend on the other steps of a batch. */
  public Policy {
    if (!network.norms().isEmpty()) {
      throw new InputException(
          "A policy cannot have batch norm, but this network has %s. Take one without."
              .formatted(network.norms().get(0)));
    }
  }

  /** Returns the paper's policy: two layers of ReLU units, which are 100 wide there. */
  public static Policy of(Environment environment, int width) {
    Environment.Actions actions = environment.actions();
    return new Policy(layers(environment.observations(), width, actions.size()), actions);
  }

  /** Returns that policy's network. */
  public static Network layers(int inputs, int width, int outputs) {
    return Layers.network(
        new Shape(inputs),
        List.of(
            Layers.dense("hidden.0", inputs, width),
            Layers.relu(),
            Layers.dense("hidden.1", width, width),
            Layers.relu()),
        Layers.dense("actions", width, outputs));
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    Map<String, PlainArray> values = new LinkedHashMap<>(network.init(seed));
    if (!actions.isDiscrete()) {
      values.put(LOG_DEVIATION, PlainArray.filled(0, new Shape(actions.size())));
    }
    return values;
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    return network.body(parameters, x, context);
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    NDArray outputs = network.head(parameters, features, context);
    if (outputs.getShape().tail() != actions.size()) {
      throw new InputException(
          "The policy's network has %d outputs, but the actions need %d. Build it for that many."
              .formatted(outputs.getShape().tail(), actions.size()));
    }
    return actions.isDiscrete()
        ? outputs
        : outputs.concat(outputs.zerosLike().add(parameters.get(LOG_DEVIATION)), 1);
  }

  @Override
  public Set<String> frozen() {
    return network.frozen();
  }
}
