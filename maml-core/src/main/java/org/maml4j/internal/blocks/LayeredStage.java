package org.maml4j.internal.blocks;

import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.maml4j.internal.layers.LayerRunner;
import org.maml4j.internal.layers.Operation;

/**
 * Blocks that compute what some built-in layers do. The tape may run those layers in their place.
 *
 * @param example the shape that the layers were made for
 */
record LayeredStage(List<Operation> layers, Shape example, Stage blocks) implements Stage {

  /** Joins neighbours, so that the tape runs as many layers at once as it can. */
  static Stage chain(List<Stage> stages) {
    List<Stage> joined = new ArrayList<>();
    for (Stage stage : stages) {
      int last = joined.size() - 1;
      if (last >= 0
          && joined.get(last) instanceof LayeredStage before
          && stage instanceof LayeredStage after
          && Collections.disjoint(before.weights(), after.weights())) {
        List<Operation> both =
            Stream.concat(before.layers.stream(), after.layers.stream()).toList();
        joined.set(
            last,
            new LayeredStage(
                both, before.example, Stage.chain(List.of(before.blocks, after.blocks))));
      } else {
        joined.add(stage);
      }
    }
    return joined.size() == 1 && joined.get(0) instanceof LayeredStage
        ? joined.get(0)
        : Stage.chain(joined);
  }

  private List<String> weights() {
    return Operation.parameters(layers).stream().map(Operation.Declaration::name).toList();
  }

  /** Returns this with the blocks' own stage changed. */
  LayeredStage map(UnaryOperator<Stage> change) {
    return new LayeredStage(layers, example, change.apply(blocks));
  }

  @Override
  public NDList forward(BlockCall pass, NDList inputs) {
    if (inputs.size() != 1 || !fits(inputs.head().getShape())) {
      return blocks.forward(pass, inputs);
    }
    return LayerRunner.offer(layers, pass.parameters(), inputs.head(), pass.context())
        .map(outputs -> new NDList(outputs))
        .orElseGet(() -> blocks.forward(pass, inputs));
  }

  private boolean fits(Shape batch) {
    return !batch.isScalar() && batch.head() > 0 && batch.slice(1).equals(example);
  }
}
