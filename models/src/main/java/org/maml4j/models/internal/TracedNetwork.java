package org.maml4j.models.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.layers.Dropout;
import org.maml4j.internal.layers.RowWise;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.layers.Initializer;

/** Runs a traced module: its functions in turn, and between them our own norms and dropouts. */
record TracedNetwork(TracedModule module, int outputs) implements RowWise {
  @Override
  public Map<String, PlainArray> init(long seed) {
    Map<String, PlainArray> values = new LinkedHashMap<>();
    module.manifest().parameters().forEach(name -> values.put(name, module.parameter(name)));
    for (String name : renewed()) {
      Shape shape = new Shape(outputs).addAll(module.parameter(name).shape().slice(1));
      Initializer start =
          shape.dimension() == 1 ? Initializer.constant(0) : Initializer.xavierUniform();
      values.put(name, start.draw(shape, seed, name));
    }
    return values;
  }

  private List<String> renewed() {
    return outputs == module.outputs() ? List.of() : module.manifest().lastLayer();
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    module.requireInput(x.getShape().slice(1));
    return run(module.manifest().body(), parameters, x, context);
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    if (outputs != module.outputs() && renewed().isEmpty()) {
      throw new InputException(
          "The module gives %d outputs, but %d are needed, and it has no head that ends in a Linear, which could start anew. Export it with such a head."
              .formatted(module.outputs(), outputs));
    }
    return run(module.manifest().head(), parameters, features, context);
  }

  private NDArray run(
      List<TracedModule.Segment> segments, Parameters parameters, NDArray x, Context context) {
    // The graph keeps those values that it needs.
    try (NDManager scope = x.getManager().newSubManager()) {
      List<NDArray> live = List.of(x);
      for (TracedModule.Segment segment : segments) {
        // A list of tensors cannot be empty on its way to libtorch.
        List<NDArray> held = new ArrayList<>();
        segment.reads().forEach(name -> held.add(read(name, parameters, scope, x.getDataType())));
        held.add(x);
        NDList made = module.script().call(scope, segment.function(), live, held, x);
        if (live.get(0) != x) {
          live.forEach(NDArray::close);
        }
        live = afterCut(segment, made, parameters, context);
      }
      return Tensors.share(x.getManager(), live.get(0));
    }
  }

  private NDArray read(String name, Parameters parameters, NDManager scope, DataType type) {
    if (!Character.isDigit(name.charAt(0))) {
      return parameters.get(name);
    }
    PlainArray value = module.tensor("constants." + name);
    if (value.type().isFloating()) {
      return Tensors.upload(scope, value, type);
    }
    long[] shape = value.shape().getShape();
    return Tensors.upload(scope, PlainArray.of(value.toLongs(), shape), DataType.INT64)
        .toType(name.endsWith(":bool") ? DataType.BOOLEAN : DataType.INT64, false);
  }

  /** Replaces the leading values, which are a cut's inputs, by its output. */
  private static List<NDArray> afterCut(
      TracedModule.Segment cut, NDList made, Parameters parameters, Context context) {
    NDArray x = made.head();
    List<NDArray> live = new ArrayList<>(made);
    if (cut.norm() != null) {
      double epsilon = Objects.requireNonNull(cut.epsilon());
      live.set(0, context.normalize(cut.norm(), x, live.remove(1), live.remove(1), epsilon));
      x.close();
    } else if (cut.dropout() != null && context.isTraining()) {
      Dropout dropout = new Dropout(cut.dropout(), Objects.requireNonNull(cut.rate()));
      if (Boolean.TRUE.equals(cut.channels())) {
        long[] shape = x.getShape().getShape().clone();
        Arrays.fill(shape, 2, shape.length, 1);
        NDArray ones = x.getManager().ones(new Shape(shape), x.getDataType());
        live.set(0, x.mul(dropout.forward(parameters, ones, context)));
      } else {
        live.set(0, dropout.forward(parameters, x, context));
      }
      x.close();
    }
    return live;
  }

  @Override
  public Set<String> frozen() {
    Set<String> frozen = new HashSet<>(module.manifest().frozen());
    renewed().forEach(frozen::remove);
    return frozen;
  }

  @Override
  public List<String> norms() {
    return module.norms();
  }

  @Override
  public Map<String, PlainArray> buffers() {
    return module.state();
  }

  @Override
  public List<String> warnings() {
    return renewed().isEmpty()
        ? List.of()
        : List.of(
            "The module's head has %d outputs and this run needs %d, so it starts anew with %s."
                .formatted(module.outputs(), outputs, String.join(" and ", renewed())));
  }
}
