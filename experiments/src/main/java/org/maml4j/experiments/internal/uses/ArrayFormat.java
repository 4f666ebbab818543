package org.maml4j.experiments.internal.uses;

import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.options.Extension;
import org.maml4j.experiments.internal.run.Saved;
import org.maml4j.formats.internal.arrays.StoredArray;
import org.maml4j.internal.Targets;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.internal.sampling.DataSet;

/**
 * Files with the arrays {@code x} and {@code y}, as a task holds them, for data that makes its own
 * tasks.
 */
record ArrayFormat(Saved run) implements RowFormat {
  @Override
  public DataSet.Units units() {
    return DataSet.Units.PLAIN;
  }

  @Override
  public RowFile read(Path file, boolean withAnswers, Consumer<String> warn) {
    if (Files.isDirectory(file) || !Extension.isAmong(file, "npz", "npy", "safetensors")) {
      throw new InputException(
          "The run was trained on %s, which has no images or table, so %s cannot be read for it. Give .npz or safetensors files with the array x, and for --support also y, as a task holds them."
              .formatted(run.spec().data().spec(), file));
    }
    List<StoredArray> arrays = StoredArray.in(file);
    PlainArray x = array(file, arrays, "x");
    Shape shape = x.shape();
    if (shape.isScalar() || shape.size() == 0 || !shape.slice(1).equals(run.input())) {
      throw new InputException(
          "x in %s has the shape %s. Give one or more examples of the shape %s, along a first axis."
              .formatted(file, shape, run.input()));
    }
    int size = (int) shape.head();
    if (!withAnswers) {
      return new RowFile(file, size, x::rows, row -> row, List.of(), null, List.of());
    }
    PlainArray y = array(file, arrays, "y");
    boolean classes = run.spec().data().spec().has(Trait.CLASSES);
    int each = classes ? 1 : run.outputs();
    if (y.shape().isScalar()
        || y.shape().head() != size
        || y.shape().size() != (long) size * each
        || (classes ? !Targets.areLabels(y) : y.type() == DataType.UINT8)) {
      throw new InputException(
          "y in %s is %s. Give each of the %s examples %s."
              .formatted(file, y, size, classes ? "an int64 label" : each + " real targets"));
    }
    return new RowFile(
        file,
        size,
        x::rows,
        row -> row,
        classes ? Arrays.stream(y.toLongs()).mapToObj(Long::toString).toList() : List.of(),
        classes ? null : PlainArray.of(y.toDoubles(), size, each),
        List.of());
  }

  private static PlainArray array(Path file, List<StoredArray> arrays, String key) {
    PlainArray array =
        arrays.stream()
            .filter(each -> each.key().equals(key) || (each.key().isEmpty() && key.equals("x")))
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        "%s has no array named %s. Write it as numpy.savez(file, x=inputs, y=targets) does."
                            .formatted(file, key)))
            .content()
            .get();
    double[] values = array.toDoubles();
    for (int i = 0; i < values.length; i++) {
      if (!Float.isFinite((float) values[i])) {
        throw new InputException(
            "%s in %s has %s in row %s. Give numbers that are finite in float32."
                .formatted(
                    key,
                    file,
                    values[i],
                    array.shape().isScalar() ? 0 : i / array.shape().slice(1).size()));
      }
    }
    return array;
  }
}
