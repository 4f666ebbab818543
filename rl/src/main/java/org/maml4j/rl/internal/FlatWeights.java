package org.maml4j.rl.internal;

import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Layout;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.rl.Policy;

/** A policy's parameters as one vector, whose values are exact in the run's precision. */
public record FlatWeights(Map<String, Shape> shapes, DataType type) {
  /** Takes the order of a policy's parameters. */
  public static FlatWeights of(Policy policy, DataType type) {
    return new FlatWeights(Layout.shapesOf(policy.init(0)), type);
  }

  /** Returns the vector, or names each tensor that is missing, unknown or misshapen. */
  public double[] join(Map<String, PlainArray> values) {
    Layout.requireSame("weights", shapes, Layout.shapesOf(values));
    return rounded(
        shapes.keySet().stream()
            .flatMapToDouble(
                name -> Arrays.stream(Objects.requireNonNull(values.get(name)).toDoubles()))
            .toArray());
  }

  double[] rounded(double[] vector) {
    return Arrays.stream(vector).map(x -> type == DataType.FLOAT64 ? x : (float) x).toArray();
  }

  /** Returns where a parameter starts. */
  int offset(String name) {
    return shapes.entrySet().stream()
        .takeWhile(each -> !each.getKey().equals(name))
        .mapToInt(each -> (int) each.getValue().size())
        .sum();
  }

  Map<String, PlainArray> split(double[] vector) {
    Map<String, PlainArray> values = new LinkedHashMap<>();
    shapes.forEach(
        (name, shape) -> {
          int first = offset(name);
          PlainArray part =
              PlainArray.of(
                  Arrays.copyOfRange(vector, first, first + (int) shape.size()), shape.getShape());
          values.put(
              name,
              type == DataType.FLOAT64 ? part : PlainArray.of(part.toFloats(), shape.getShape()));
        });
    return values;
  }

  Parameters upload(NDManager owner, double[] vector) {
    return Parameters.of(
        shapes.keySet(),
        split(vector).values().stream().map(value -> Tensors.upload(owner, value, type)).toList());
  }
}
