package org.maml4j.internal.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.InputException;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;

/** Lays named tensors end to end in one vector, so that a sum or an update is one operation. */
public final class Layout {
  private static final Script SCRIPT =
      Script.of(
          """
          def join(xs: List[Tensor]) -> Tensor:
            return torch.cat([torch.detach(x).reshape([-1]) for x in xs])

          def split(flat: Tensor, sizes: List[int], ranks: List[int], axes: List[int]) -> List[Tensor]:
            parts = torch.split_with_sizes(flat, sizes)
            out = annotate(List[Tensor], [])
            start = 0
            for i in range(len(sizes)):
              out.append(parts[i].view(axes[start:start + ranks[i]]))
              start += ranks[i]
            return out
          """);

  private final Map<String, Shape> shapes;
  private final long[] sizes;
  private final long[] ranks;
  private final long[] axes;

  Layout(Map<String, Shape> shapes) {
    this.shapes = new LinkedHashMap<>(shapes);
    sizes = shapes.values().stream().mapToLong(Shape::size).toArray();
    ranks = shapes.values().stream().mapToLong(Shape::dimension).toArray();
    axes = shapes.values().stream().flatMapToLong(s -> Arrays.stream(s.getShape())).toArray();
  }

  /** Returns each value's shape. */
  public static Map<String, Shape> shapesOf(Map<String, PlainArray> values) {
    Map<String, Shape> shapes = new LinkedHashMap<>();
    values.forEach((name, value) -> shapes.put(name, value.shape()));
    return shapes;
  }

  /** Requires exactly the expected names and shapes, and lists every difference. */
  public static void requireSame(
      String what, Map<String, Shape> expected, Map<String, Shape> actual) {
    List<String> faults = new ArrayList<>();
    expected.forEach(
        (name, shape) -> {
          Shape found = actual.get(name);
          if (found == null) {
            faults.add(name + " is missing");
          } else if (!found.equals(shape)) {
            faults.add("%s has the shape %s instead of %s".formatted(name, found, shape));
          }
        });
    actual.keySet().stream()
        .filter(name -> !expected.containsKey(name))
        .forEach(name -> faults.add(name + " is unknown"));
    if (!faults.isEmpty()) {
      throw new InputException(
          "The %s do not fit this model:\n  %s".formatted(what, String.join("\n  ", faults)));
    }
  }

  /** Returns the names, in order. */
  public Set<String> names() {
    return shapes.keySet();
  }

  long size() {
    return Arrays.stream(sizes).sum();
  }

  /** Returns the shapes, in order. */
  public Map<String, Shape> shapes() {
    return shapes;
  }

  /** Copies this layout's tensors into a new vector. */
  NDArray join(NDManager owner, Parameters tensors) {
    try (NDArray flat = SCRIPT.call(owner, "join", tensors.select(names()).tensors()).head()) {
      return Tensors.place(owner, flat);
    }
  }

  /** Uploads values as a new vector. */
  public NDArray upload(NDManager owner, Map<String, PlainArray> values, DataType type) {
    try (NDManager parts = owner.newSubManager()) {
      Map<String, NDArray> tensors = new LinkedHashMap<>();
      values.forEach((name, value) -> tensors.put(name, Tensors.upload(parts, value, type)));
      return join(owner, Parameters.of(tensors));
    }
  }

  /** Returns views of a vector's parts. */
  public Parameters split(NDManager owner, NDArray flat) {
    return Parameters.of(names(), SCRIPT.call(owner, "split", flat, sizes, ranks, axes));
  }
}
