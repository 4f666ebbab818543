package org.maml4j.experiments.internal.uses;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.episodes.Classifier;

/**
 * Real values for examples, from test tasks of one size whose queries they are. The targets of
 * those tasks are never seen by the adaptation.
 *
 * @param test gives the outputs for a task's queries
 */
record RealOutputs(PlainArray supportX, PlainArray supportY, Function<Task, PlainArray> test)
    implements Classifier {
  private static final int BATCH = 256;

  /** Returns a run that normalises a test task's queries by its support set. */
  static RunSpec inductive(RunSpec run) {
    RunSpec.Method was = run.method();
    InnerSettings testing =
        new InnerSettings(was.testing().adaptation(), was.testing().steps(), true, 0);
    return new RunSpec(
        run.config(),
        run.signed(),
        new RunSpec.Method(was.spec(), was.training(), testing, was.running(), was.innerLoop()),
        run.model(),
        run.data(),
        run.own(),
        run.outer(),
        run.periods(),
        run.compute(),
        run.places(),
        run.code());
  }

  @Override
  public List<double[]> logits(PlainArray examples) {
    int count = (int) examples.shape().head();
    PlainArray unknown = PlainArray.filled(0, new Shape(BATCH).addAll(supportY.shape().slice(1)));
    List<double[]> values = new ArrayList<>();
    for (int first = 0; first < count; first += BATCH) {
      int[] rows = IntStream.range(first, first + BATCH).map(i -> Math.min(i, count - 1)).toArray();
      PlainArray outputs = test.apply(Task.of(supportX, supportY, examples.rows(rows), unknown));
      for (int row = 0; row < Math.min(BATCH, count - first); row++) {
        values.add(outputs.rows(row).toDoubles());
      }
    }
    return values;
  }

  @Override
  public int batch() {
    return BATCH;
  }

  @Override
  public void close() {}
}
