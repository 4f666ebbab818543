package org.maml4j;

import ai.djl.ndarray.NDArray;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.torch.Weights;

/**
 * Tensors by name, in a fixed order: a network's weights, or their gradients. The map never
 * changes, and does not own its tensors; they live as long as the learner that made them.
 */
public final class Parameters {
  private final Map<String, NDArray> tensors;

  /** The weights of the meta-model that these stand for, if they come straight from one. */
  private final @Nullable Weights model;

  private Parameters(Map<String, NDArray> tensors) {
    this(Collections.unmodifiableMap(tensors), null);
  }

  private Parameters(Map<String, NDArray> tensors, @Nullable Weights model) {
    this.tensors = tensors;
    this.model = model;
  }

  Parameters markedAs(@Nullable Weights model) {
    return new Parameters(tensors, model);
  }

  @Nullable Weights model() {
    return model;
  }

  /** Keeps the tensors in the map's order. */
  public static Parameters of(Map<String, NDArray> tensors) {
    return new Parameters(new LinkedHashMap<>(tensors));
  }

  /** Pairs each name with the tensor at the same position. */
  public static Parameters of(Collection<String> names, List<NDArray> tensors) {
    if (names.size() != tensors.size()) {
      throw new InputException(
          "%d names were given for %d tensors.".formatted(names.size(), tensors.size()));
    }
    Map<String, NDArray> map = new LinkedHashMap<>();
    for (String name : names) {
      if (map.put(name, tensors.get(map.size())) != null) {
        throw new InputException(
            "The name \"%s\" is given twice. Give each tensor its own.".formatted(name));
      }
    }
    return new Parameters(map);
  }

  /** Returns the tensor of that name. */
  public NDArray get(String name) {
    NDArray tensor = tensors.get(name);
    if (tensor == null) {
      throw new InputException(
          "There is no parameter \"%s\". The parameters are: %s."
              .formatted(name, String.join(", ", names())));
    }
    return tensor;
  }

  /** Returns the names, in order. */
  public Set<String> names() {
    return tensors.keySet();
  }

  /** Returns the tensors, in the order of their names. */
  public List<NDArray> tensors() {
    return new ArrayList<>(tensors.values());
  }

  /** Returns the parameters of these names, in this order. */
  public Parameters select(Collection<String> names) {
    return of(names, names.stream().map(this::get).toList());
  }

  /** Returns these parameters with some replaced or added. */
  public Parameters with(Parameters others) {
    Map<String, NDArray> map = new LinkedHashMap<>(tensors);
    map.putAll(others.tensors);
    return new Parameters(map);
  }

  /** Returns what a function makes of each name and tensor, under the same names. */
  public Parameters map(BiFunction<String, NDArray, NDArray> function) {
    Map<String, NDArray> map = new LinkedHashMap<>(tensors);
    map.replaceAll(function);
    return new Parameters(map);
  }

  /** Copies the values to the Java heap, where they outlive their owner. */
  public Map<String, PlainArray> toPlain() {
    Map<String, PlainArray> copy = new LinkedHashMap<>();
    tensors.forEach((name, tensor) -> copy.put(name, PlainArray.of(tensor)));
    return copy;
  }

  @Override
  public String toString() {
    return "Parameters" + names();
  }
}
