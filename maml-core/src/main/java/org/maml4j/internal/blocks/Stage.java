package org.maml4j.internal.blocks;

import ai.djl.ndarray.NDList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.maml4j.internal.torch.Tensors;

/** What a block computes, as a function of a pass's parameters and context. */
@FunctionalInterface
interface Stage {
  /** Returns new handles, which the pass owns. The inputs stay open. */
  NDList forward(BlockCall pass, NDList inputs);

  /** Runs stages in turn. */
  static Stage chain(List<Stage> stages) {
    return (pass, inputs) -> {
      NDList current = Tensors.share(pass.manager(), inputs);
      for (Stage stage : stages) {
        // The graph keeps those activations that it needs.
        try (NDList previous = current) {
          current = stage.forward(pass, previous);
        }
      }
      return current;
    };
  }

  /** Runs stages in turn, and returns the outputs of them all. */
  static Stage trace(List<Stage> stages) {
    return (pass, inputs) -> {
      NDList all = new NDList();
      NDList current = inputs;
      for (Stage stage : stages) {
        current = stage.forward(pass, current);
        all.addAll(current);
      }
      return all;
    };
  }

  /** Runs stages on the same inputs, and joins their outputs. */
  static Stage branches(List<Stage> stages, Function<List<NDList>, NDList> join) {
    return (pass, inputs) -> {
      List<NDList> outputs = new ArrayList<>();
      stages.forEach(stage -> outputs.add(stage.forward(pass, inputs)));
      return Tensors.share(pass.manager(), join.apply(outputs));
    };
  }
}
