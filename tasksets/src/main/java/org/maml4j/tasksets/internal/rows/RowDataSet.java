package org.maml4j.tasksets.internal.rows;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.tables.InputEncoding;
import org.maml4j.tasksets.internal.tables.SourceRows;

/** A data set of a user's rows, which it can show as they were written. */
public interface RowDataSet extends DataSet {
  /**
   * One row.
   *
   * @param number in its file
   * @param name of its class, or of its group in a regression
   * @param cells its features by column, of which text is one; none for embeddings
   */
  record Example(Path file, int number, String name, Map<String, String> cells) {}

  /** The rows of a task, in the order of its arrays. */
  record Drawn(List<Example> support, List<Example> query) {}

  /** Returns the rows by class or group. */
  RowGroups groups();

  /** Returns what was fitted. */
  InputEncoding encoding();

  /** Draws a task, and tells a listener its support rows and then its query rows. */
  void draw(Split split, long number, Consumer<int[]> asked);

  /** Returns an example by its class's or group's index, and its place in that. */
  default Example example(int group, int example) {
    return shown(groups().members().get(group)[example]);
  }

  /** Returns the rows that a task is made of. */
  default Drawn drawn(Split split, long number) {
    List<List<Example>> sets = new ArrayList<>();
    draw(split, number, rows -> sets.add(Arrays.stream(rows).mapToObj(this::shown).toList()));
    return new Drawn(sets.get(0), sets.get(1));
  }

  private Example shown(int row) {
    SourceRows rows = groups().rows();
    return new Example(rows.file(row), rows.number(row), rows.name(row), rows.cells(row));
  }
}
