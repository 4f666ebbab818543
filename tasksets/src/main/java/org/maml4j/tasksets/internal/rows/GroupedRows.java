package org.maml4j.tasksets.internal.rows;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import org.apache.commons.rng.UniformRandomProvider;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.internal.examples.ClassExamples;
import org.maml4j.tasksets.internal.images.Inventory;
import org.maml4j.tasksets.internal.sampling.ClassDataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.sampling.SeededTaskset;
import org.maml4j.tasksets.internal.sampling.SourcedTaskset;
import org.maml4j.tasksets.internal.splits.ClassSplit;
import org.maml4j.tasksets.internal.tables.Cells;
import org.maml4j.tasksets.internal.tables.InputEncoding;
import org.maml4j.tasksets.internal.tables.RowInputs;

/**
 * Regression on rows. A task is different rows of one group, with standardised targets.
 *
 * @param targets each row's, in its own units
 */
public record GroupedRows(
    String name,
    RowGroups groups,
    InputEncoding encoding,
    RowInputs inputs,
    IntToDoubleFunction targets,
    Sampling sampling)
    implements RowDataSet {
  /** Returns this, once every needed group is known to have enough rows for a task. */
  public GroupedRows checked(Predicate<Split> needed) {
    for (Split split : Split.values()) {
      Sampling.Examples counts = sampling.examples(split);
      int total = counts.shots() + counts.queries();
      List<ClassExamples.Entry> small =
          groups.splits().of(split).stream()
              .map(groups.entries()::get)
              .filter(group -> group.size() < total)
              .toList();
      if (needed.test(split) && !small.isEmpty()) {
        String prefix = split == Split.TRAIN ? "--" : "--test-";
        throw new InputException(
            "Group %s of %s has %s rows, but %s shots and %s queries need %s. Lower %sshots or %squeries, or add rows.%s"
                .formatted(
                    Cells.quoted(small.get(0).name()),
                    name,
                    small.get(0).size(),
                    counts.shots(),
                    counts.queries(),
                    total,
                    prefix,
                    prefix,
                    small.size() > 1
                        ? " "
                            + (small.size() - 1)
                            + " more groups are too small. The data command lists them all."
                        : ""));
      }
    }
    return this;
  }

  @Override
  public Description description() {
    Units units = new Units(encoding.units().offset(), encoding.units().scale());
    return new Description(
        name, groups.fingerprint(), encoding.shape(), 1, List.of(), units, encoding.toJson());
  }

  @Override
  public Inventory inventory() {
    return new ClassDataSet(
            name, new RowExamples(groups, inputs, rows -> {}), groups.splits(), sampling)
        .inventory();
  }

  @Override
  public Taskset tasks(Split split) {
    return new SourcedTaskset(tasks(split, rows -> {}), this);
  }

  private Taskset tasks(Split split, Consumer<int[]> asked) {
    if (groups.splits().of(split).isEmpty()) {
      throw new InputException(
          "The %s split of %s has no group, of %s in all. Give --task-by a column with three or more values, or each split its file%s."
              .formatted(
                  ClassSplit.word(split),
                  name,
                  groups.entries().size(),
                  switch (split) {
                    case TRAIN -> "";
                    case VALIDATION -> ", or turn validation off with --valid-every 0";
                    case TEST -> ", or turn testing off with --test-tasks 0";
                  }));
    }
    return new SeededTaskset(new GroupSampler(this, split, asked), split, sampling);
  }

  @Override
  public void draw(Split split, long number, Consumer<int[]> asked) {
    tasks(split, asked).task(number);
  }

  /** Every group is as likely as any other, however many rows it has. */
  private record GroupSampler(GroupedRows data, Split split, Consumer<int[]> asked)
      implements Sampler {
    @Override
    public Task draw(UniformRandomProvider random) {
      List<Integer> own = data.groups.splits().of(split);
      int[] members = data.groups.members().get(own.get(random.nextInt(own.size())));
      Sampling.Examples counts = data.sampling.examples(split);
      int[] rows = some(members, counts.shots() + counts.queries(), random);
      int[] support = Arrays.copyOf(rows, counts.shots());
      int[] query = Arrays.copyOfRange(rows, counts.shots(), rows.length);
      asked.accept(support);
      asked.accept(query);
      return Task.of(
          data.inputs.of(support), targets(support), data.inputs.of(query), targets(query));
    }

    /** The first steps of a Fisher-Yates shuffle, in a time that does not grow with the group. */
    private static int[] some(int[] members, int count, UniformRandomProvider random) {
      Map<Integer, Integer> moved = new HashMap<>();
      int[] rows = new int[count];
      for (int i = 0; i < count; i++) {
        int place = random.nextInt(i, members.length);
        rows[i] = moved.getOrDefault(place, members[place]);
        moved.put(place, moved.getOrDefault(i, members[i]));
      }
      return rows;
    }

    private PlainArray targets(int[] rows) {
      float[] values = new float[rows.length];
      for (int i = 0; i < rows.length; i++) {
        values[i] = data.encoding.units().standardised(data.targets.applyAsDouble(rows[i]));
      }
      return PlainArray.of(values, rows.length, 1);
    }

    @Override
    public List<Integer> classes() {
      return List.of();
    }
  }
}
