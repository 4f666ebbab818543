package org.maml4j.tasksets.internal.rows;

import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.maml4j.PlainArray;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.examples.ClassExamples;
import org.maml4j.tasksets.internal.tables.RowInputs;

/**
 * Rows as the examples of classes.
 *
 * @param asked hears of each set of rows whose inputs are made
 */
record RowExamples(RowGroups groups, RowInputs inputs, Consumer<int[]> asked)
    implements ClassExamples {
  @Override
  public List<Entry> classes() {
    return groups.entries();
  }

  @Override
  public Shape shape() {
    return new Shape(inputs.width());
  }

  @Override
  public String fingerprint() {
    return groups.fingerprint();
  }

  @Override
  public String noun() {
    return "rows";
  }

  @Override
  public long bytes() {
    return (long) Float.BYTES * inputs.width();
  }

  @Override
  public LongStream hashes(int exampleClass) {
    return Arrays.stream(groups.members().get(exampleClass)).mapToLong(groups.rows()::hash);
  }

  @Override
  public PlainArray inputs(List<Pick> picks, Split split, UniformRandomProvider random) {
    int[] rows =
        picks.stream()
            .flatMapToInt(
                pick ->
                    Arrays.stream(pick.examples())
                        .map(i -> groups.members().get(pick.exampleClass())[i]))
            .toArray();
    asked.accept(rows);
    return inputs.of(rows);
  }
}
