package org.maml4j.internal.batches;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Script;

/**
 * The outcomes of some tasks' queries, still on the device. A copy to the host waits for a GPU to
 * finish its work, so a micro-batch's passes are fetched together.
 *
 * @param values each task's loss, then each task's outputs
 * @param outputs the shape of one task's
 * @param targets by task
 */
public record QueryPass(NDArray values, Shape outputs, List<PlainArray> targets) {
  private static final Script SCRIPT =
      Script.of(
          """
          def join(xs: List[Tensor]) -> Tensor:
            return torch.cat([torch.detach(x).reshape([-1]) for x in xs])
          """);

  /** Copies one task's loss and outputs. */
  public static QueryPass of(NDManager owner, NDArray loss, NDArray outputs, PlainArray targets) {
    return new QueryPass(join(owner, List.of(loss, outputs)), outputs.getShape(), List.of(targets));
  }

  /** Copies the losses {@code [task]} and outputs {@code [task, …]} of several tasks. */
  public static QueryPass ofTasks(
      NDManager owner, NDArray losses, NDArray outputs, List<PlainArray> targets) {
    return new QueryPass(
        join(owner, List.of(losses, outputs)), outputs.getShape().slice(1), targets);
  }

  private static NDArray join(NDManager owner, List<NDArray> tensors) {
    NDArray joined = SCRIPT.run(owner, "join", tensors).head();
    NDScope.unregister(joined); // An algorithm may compute its loss in a scope.
    return joined;
  }

  /** Frees the passes, and returns their tasks' outcomes in order. */
  public static List<Outcome> fetch(List<QueryPass> passes) {
    List<Outcome> outcomes = new ArrayList<>();
    if (passes.isEmpty()) {
      return outcomes;
    }
    try (NDList parts = new NDList(passes.stream().map(QueryPass::values).toList());
        NDArray all = join(parts.head().getManager(), parts)) {
      PlainArray copy = PlainArray.of(all);
      ByteBuffer bytes = copy.bytes();
      passes.forEach(pass -> outcomes.addAll(pass.read(bytes, copy.type())));
    }
    return outcomes;
  }

  /**
   * Frees the passes, and returns each task's outcomes.
   *
   * @param groups each holds one or more passes over the same tasks
   */
  public static List<List<Outcome>> fetchByTask(List<List<QueryPass>> groups) {
    Iterator<Outcome> all = fetch(groups.stream().flatMap(List::stream).toList()).iterator();
    List<List<Outcome>> results = new ArrayList<>();
    for (List<QueryPass> group : groups) {
      List<List<Outcome>> tasks = new ArrayList<>();
      group.get(0).targets.forEach(task -> tasks.add(new ArrayList<>()));
      group.forEach(pass -> tasks.forEach(outcomes -> outcomes.add(all.next())));
      results.addAll(tasks);
    }
    return results;
  }

  private List<Outcome> read(ByteBuffer bytes, DataType type) {
    double[] losses = take(bytes, type, new Shape(targets.size())).toDoubles();
    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < losses.length; i++) {
      outcomes.add(new Outcome(losses[i], take(bytes, type, outputs), targets.get(i)));
    }
    return outcomes;
  }

  private static PlainArray take(ByteBuffer bytes, DataType type, Shape shape) {
    byte[] own = new byte[Math.toIntExact(shape.size() * type.getNumOfBytes())];
    bytes.get(own);
    return PlainArray.wrap(own, type, shape.getShape());
  }
}
