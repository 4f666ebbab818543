package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.Wrapper;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.layers.TaskNorm;
import org.maml4j.internal.torch.Tensors;

/**
 * A network that can note what its body computes for some queries, and then give other features in
 * place of theirs. Until it is asked to, it changes nothing.
 */
final class TappedNetwork implements Wrapper {
  /** A power of two, so large that what is added to a multiple of it is lost in rounding. */
  static final double FAR = 0x1p40;

  private final Network network;
  private final Map<String, PlainArray> weights = new HashMap<>();
  private int queries = Integer.MAX_VALUE;
  private @Nullable PlainArray features;
  private @Nullable PlainArray substitutes;

  TappedNetwork(Network network) {
    this.network = network;
  }

  @Override
  public Network network() {
    return network;
  }

  /** Returns the layers inside all wrappers. */
  Sequence layers() {
    if (TaskNorm.isIn(network)) {
      throw new InputException(
          "Under --norm task each example has statistics of its own, which the ONNX export cannot"
              + " write. Train with another --norm.");
    } else if (Wrapper.innermost(network) instanceof Sequence sequence && !sequence.bfloat16()) {
      return sequence;
    }
    throw new InputException(
        "Only a network of built-in layers, in fp32 or fp64, can be written as ONNX."
            + " Export its weights to a .pt file instead.");
  }

  /** Attends to the last rows of each pass that has this many or more. */
  void tap(int rows) {
    queries = rows;
  }

  void release() {
    queries = Integer.MAX_VALUE;
    features = null;
    substitutes = null;
  }

  void substitute(PlainArray others) {
    substitutes = others;
  }

  /** Returns the body's weights as {@link ClosedForm} has them. */
  Map<String, PlainArray> weights() {
    return Map.copyOf(weights);
  }

  /** Returns the queries' true features, unless no pass has shown them. */
  Optional<PlainArray> features() {
    return Optional.ofNullable(features)
        .map(all -> all.rows(IntStream.range(leading(all), leading(all) + queries).toArray()));
  }

  private int leading(PlainArray all) {
    return (int) all.shape().head() - queries;
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return x.getShape().head() < queries
        ? network.forward(parameters, x, context)
        : head(parameters, body(parameters, x, context), context);
  }

  @Override
  public NDArray head(Parameters parameters, NDArray of, Context context) {
    return network.head(parameters, of, context);
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    if (x.getShape().head() < queries) {
      return network.body(parameters, x, context);
    } else if (features == null || substitutes == null) {
      NDArray computed = noting(parameters, x, context);
      features = PlainArray.of(computed);
      return computed;
    }
    NDArray others = Tensors.upload(x.getManager(), substitutes, x.getDataType());
    int[] before = IntStream.range(0, leading(features)).toArray();
    return before.length == 0
        ? others
        : Tensors.upload(x.getManager(), features.rows(before), x.getDataType()).concat(others);
  }

  private NDArray noting(Parameters parameters, NDArray x, Context context) {
    List<Operation> layers = layers().stages();
    Operation.parameters(layers)
        .forEach(each -> weights.put(each.name(), PlainArray.of(parameters.get(each.name()))));
    Context.Normalizer real =
        FixedStatistics.areUsedBy(network)
            ? FixedStatistics.in(parameters, x.getManager())
            : context.normalizer();
    // A query does not move the statistics, so two in place of the last show each channel's slope
    // and offset.
    Context.Normalizer probing =
        (layer, step, values, scale, shift, epsilon) -> {
          long rows = values.getShape().head() - 2;
          try (NDManager scope = values.getManager().newSubManager()) {
            NDArray own = Tensors.share(scope, values);
            NDArray zero = own.get(":1").zerosLike();
            NDArray marked = own.get(":{}", rows).concat(zero.concat(zero.add(FAR)));
            NDArray result = real.normalize(layer, step, marked, scale, shift, epsilon);
            NDArray ends = result.get("{}:", rows).reshape(2, scale.size(), -1).get(":, :, 0");
            weights.put(layer + ".weight", PlainArray.of(ends.get(1).sub(ends.get(0)).div(FAR)));
            weights.put(layer + ".bias", PlainArray.of(ends.get(0)));
          }
          return real.normalize(layer, step, values, scale, shift, epsilon);
        };
    return Operation.chain(layers, parameters, x, context.with(probing));
  }
}
