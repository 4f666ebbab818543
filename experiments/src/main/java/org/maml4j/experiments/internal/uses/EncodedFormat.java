package org.maml4j.experiments.internal.uses;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.tables.InputEncoding;
import org.maml4j.tasksets.internal.tables.RowEncoding;

/** Tables or vectors, under the encoding that was fitted in training. */
record EncodedFormat(InputEncoding encoding) implements RowFormat {
  @Override
  public DataSet.Units units() {
    return new DataSet.Units(encoding.units().offset(), encoding.units().scale());
  }

  @Override
  public RowFile read(Path file, boolean withAnswers, Consumer<String> warn) {
    if (!Files.exists(file)) {
      throw new InputException(file + " does not exist. Give the path of a file of rows.");
    } else if (Files.isDirectory(file) && encoding instanceof RowEncoding) {
      throw new InputException(
          file
              + " is a folder, but the run was trained on a table. Give a CSV, TSV or JSON Lines"
              + " file.");
    }
    RowEncoding.Rows rows = encoding.read(file, withAnswers, warn);
    List<Integer> lines = rows.lines();
    if (lines.isEmpty()) {
      throw new InputException(file + " has no rows. Add some, or leave the file out.");
    }
    double[] targets = rows.targets();
    float[] scaled = new float[targets.length];
    for (int i = 0; i < scaled.length; i++) {
      scaled[i] = encoding.units().standardised(targets[i]);
    }
    return new RowFile(
        file,
        lines.size(),
        rows.inputs()::rows,
        lines::get,
        rows.labels(),
        scaled.length == 0 ? null : PlainArray.of(scaled, scaled.length, 1),
        rows.groups());
  }
}
