package org.maml4j.internal.layers;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.maml4j.Context.Normalizer;
import org.maml4j.InputException;
import org.maml4j.Network;

/**
 * Normalises queries by the support set. Both go through the network as one batch, whose leading
 * rows give the statistics. If the network turns out to reshape the batch axis, rows are no longer
 * examples: then the support set goes through alone, and the queries after it.
 *
 * @param pass runs the network, or a part of it
 */
public record InductivePass(Network network, Part pass, SingleValues singleValues) {
  /** A network at some weights. */
  public interface Part {
    /** Returns the outputs of a batch, with these statistics. */
    NDArray apply(NDArray x, Normalizer normalizer);
  }

  /** What a norm saw of the support set. */
  private record Seen(String layer, Shape shape, NDList moments) {}

  /** Requires a support set and queries of one size. */
  public static void requireFit(Shape queries, Shape support) {
    if (support.isScalar() || support.head() == 0) {
      throw new InputException(
          "The support set has no example, so it has no statistics. Give it one or more.");
    } else if (queries.isScalar()
        || queries.head() == 0
        || !queries.slice(1).equals(support.slice(1))) {
      throw new InputException(
          "The queries have the shape %s but the support set %s. Give one or more examples of the same size."
              .formatted(queries, support));
    }
  }

  /**
   * Returns the queries' outputs.
   *
   * @param both the support set's rows, then the queries'
   * @param noting wraps the normalizer that sees them together
   */
  public NDArray run(NDArray both, long rows, UnaryOperator<NormRule> noting) {
    long total = both.getShape().head();
    List<Shape> shapes = new ArrayList<>();
    NormRule byRows =
        (layer, step, shape) -> {
          shapes.add(shape);
          if (shape.head() != total) {
            return NormSource.BATCH;
          }
          singleValues.check(layer, new Shape(rows).addAll(shape.slice(1)));
          return new NormSource(rows, null, null);
        };
    NDArray together = pass.apply(both, noting.apply(byRows));
    boolean fits =
        hasRows(together.getShape(), total)
            && shapes.stream().allMatch(shape -> hasRows(shape, total));
    // The first axis may have the batch's length by chance, while the examples lie along a later
    // one.
    boolean doubtful =
        !RowWise.is(network)
            && shapes.stream().anyMatch(shape -> shape.slice(2).size() % total == 0);
    long[] cut = {rows};
    if (fits && !doubtful) {
      return together.split(cut).get(1);
    }
    NDList sets = both.split(cut);
    Deque<Seen> support = measure(sets.get(0));
    return fits && support.stream().allMatch(seen -> hasRows(seen.shape(), rows))
        ? together.split(cut).get(1)
        : normalizedBy(support, sets.get(1));
  }

  private static boolean hasRows(Shape shape, long rows) {
    return !shape.isScalar() && shape.head() == rows;
  }

  private Deque<Seen> measure(NDArray support) {
    Deque<Seen> seen = new ArrayDeque<>();
    Normalizer measuring =
        (layer, step, x, scale, shift, epsilon) -> {
          seen.add(new Seen(layer, x.getShape(), BatchNorm.moments(support.getManager(), x)));
          return singleValues.normalize(layer, step, x, scale, shift, epsilon);
        };
    pass.apply(support, measuring);
    return seen;
  }

  private NDArray normalizedBy(Deque<Seen> support, NDArray queries) {
    NDArray outputs =
        pass.apply(
            queries,
            (layer, step, x, scale, shift, epsilon) -> {
              Seen seen = support.poll();
              if (seen == null || !seen.layer().equals(layer)) {
                throw unpaired(layer);
              }
              return BatchNorm.byMoments(x, scale, shift, epsilon, seen.moments());
            });
    if (!support.isEmpty()) {
      throw unpaired(support.element().layer());
    }
    return outputs;
  }

  private static InputException unpaired(String layer) {
    return new InputException(
        "The network reshapes its batch, and calls the norm %s more or less often for the queries than for the support set, so it cannot be inductive. Normalise all examples in one call."
            .formatted(layer));
  }
}
