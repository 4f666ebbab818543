package org.maml4j.internal.blocks;

import ai.djl.nn.Parameter;
import ai.djl.util.Pair;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.internal.Seeds;

/** The parameters of initialised blocks. One that is shared has the name of its first place. */
final class BlockWeights {
  private final Map<Parameter, String> names = new HashMap<>();
  private final Map<String, Origin> origins = new LinkedHashMap<>();
  private final Set<String> frozen = new HashSet<>();

  /** Running statistics, which are no parameters of the network. */
  private final Map<Parameter, PlainArray> buffers = new HashMap<>();

  BlockWeights(List<Part> roots) {
    Set<String> taken = new HashSet<>();
    for (Part part : roots.stream().flatMap(Part::tree).toList()) {
      for (Pair<String, Parameter> entry : part.block().getDirectParameters()) {
        Parameter parameter = entry.getValue();
        if (!parameter.isInitialized()) {
          throw new InputException(
              "The block %s was left uninitialised. Initialise it in its parent's initializeChildBlocks."
                  .formatted(part));
        } else if (isBuffer(parameter)) {
          buffers.put(parameter, PlainArray.of(parameter.getArray()));
        } else if (!names.containsKey(parameter)) {
          add(part.claim(asInPyTorch(entry.getKey()), taken), parameter);
        }
      }
    }
    if (origins.isEmpty()) {
      throw new InputException(
          "The block has no parameters, so it cannot learn. Add a layer such as Linear.");
    }
  }

  private void add(String name, Parameter parameter) {
    names.put(parameter, name);
    origins.put(name, Origin.of(parameter));
    if (!parameter.requiresGradient()) {
      frozen.add(name);
    }
  }

  private static String asInPyTorch(String name) {
    return switch (name) {
      case "gamma" -> "weight";
      case "beta" -> "bias";
      default -> name;
    };
  }

  static boolean isBuffer(Parameter parameter) {
    return parameter.getType() == Parameter.Type.RUNNING_MEAN
        || parameter.getType() == Parameter.Type.RUNNING_VAR;
  }

  Map<String, PlainArray> init(long seed) {
    Map<String, PlainArray> values = new LinkedHashMap<>();
    origins.forEach(
        (name, origin) ->
            values.put(name, origin.value(Seeds.generator(seed, "init/" + name).nextLong())));
    return values;
  }

  String name(Parameter parameter) {
    String name = names.get(parameter);
    if (name == null) {
      throw new InputException(
          ("A block uses the parameter \"%s\", which no block lists. Register it with addParameter,"
                  + " and its block with addChildBlock.")
              .formatted(parameter.getName()));
    }
    return name;
  }

  @Nullable PlainArray buffer(Parameter parameter) {
    return buffers.get(parameter);
  }

  /** Tells whether a parameter is a mean or variance that differs from a new norm's. */
  boolean isMeasured(Parameter parameter) {
    PlainArray value = buffers.get(parameter);
    double blank = parameter.getType() == Parameter.Type.RUNNING_VAR ? 1 : 0;
    return value != null && Arrays.stream(value.toDoubles()).anyMatch(x -> x != blank);
  }

  Set<String> frozen() {
    return Set.copyOf(frozen);
  }
}
