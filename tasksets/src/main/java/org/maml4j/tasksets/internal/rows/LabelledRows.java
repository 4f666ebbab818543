package org.maml4j.tasksets.internal.rows;

import java.util.function.Consumer;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.internal.images.Inventory;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.ClassDataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.sampling.SourcedTaskset;
import org.maml4j.tasksets.internal.splits.ClassNames;
import org.maml4j.tasksets.internal.tables.InputEncoding;
import org.maml4j.tasksets.internal.tables.RowInputs;

/** Classification of rows or embeddings. */
public record LabelledRows(
    ClassDataSet data, RowGroups groups, InputEncoding encoding, RowInputs inputs)
    implements RowDataSet {
  /** Returns the data set, once every needed class is known to have enough rows for a task. */
  public static LabelledRows checked(
      String name,
      RowGroups groups,
      InputEncoding encoding,
      RowInputs inputs,
      Sampling sampling,
      Loading loading) {
    ClassNames.twins(groups.names()).ifPresent(loading.progress()::warn);
    ClassDataSet data =
        new ClassDataSet(
            name, new RowExamples(groups, inputs, rows -> {}), groups.splits(), sampling);
    return new LabelledRows(data.checked(loading::needs), groups, encoding, inputs);
  }

  @Override
  public Description description() {
    Description plain = data.description();
    return new Description(
        plain.name(),
        plain.fingerprint(),
        plain.inputShape(),
        plain.outputs(),
        plain.classNames(),
        Units.PLAIN,
        encoding.toJson());
  }

  @Override
  public Inventory inventory() {
    return data.inventory();
  }

  @Override
  public Taskset tasks(Split split) {
    return new SourcedTaskset(data.tasks(split), this);
  }

  @Override
  public void draw(Split split, long number, Consumer<int[]> asked) {
    new ClassDataSet(
            data.name(), new RowExamples(groups, inputs, asked), groups.splits(), data.sampling())
        .tasks(split)
        .task(number);
  }
}
