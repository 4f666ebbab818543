package org.maml4j.tasksets.internal.vectors;

import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.tasksets.internal.tables.InputEncoding;
import org.maml4j.tasksets.internal.tables.RowEncoding;
import org.maml4j.tasksets.internal.tables.RowInputs;

/**
 * How embeddings become inputs: less the training split's mean, and divided by one number, which
 * gives the features a variance of 1 on average. Distances keep their proportions.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record VectorEncoding(float[] mean, double deviation, String madeFor)
    implements InputEncoding {
  /** Reads what {@link #toJson} wrote. */
  public static VectorEncoding fromJson(String json) {
    return InputEncoding.parse(json, VectorEncoding.class);
  }

  /** Fits it on some rows. */
  public static VectorEncoding fit(Embeddings rows, int[] training, String madeFor) {
    double[] sums = new double[rows.width()];
    for (int row : training) {
      float[] values = rows.values(row);
      for (int i = 0; i < values.length; i++) {
        sums[i] += values[i];
      }
    }
    float[] mean = new float[sums.length];
    for (int i = 0; i < mean.length; i++) {
      mean[i] = (float) (sums[i] / training.length);
    }
    double squares = 0;
    for (int row : training) {
      float[] values = rows.values(row);
      for (int i = 0; i < values.length; i++) {
        double off = (double) values[i] - mean[i];
        squares += off * off;
      }
    }
    double deviation = Math.sqrt(squares / training.length / mean.length);
    return new VectorEncoding(mean, deviation > 0 ? deviation : 1, madeFor);
  }

  /** Returns the inputs of embeddings of this width. */
  public RowInputs inputs(Embeddings rows) {
    if (rows.width() != mean.length) {
      throw new InputException(
          "%s has %s features in a row, but the training data has %s. Make both with the same network."
              .formatted(rows.file(0), rows.width(), mean.length));
    }
    return new RowInputs(
        mean.length,
        (row, out, from) -> {
          float[] values = rows.values(row);
          for (int i = 0; i < values.length; i++) {
            out.put(from + i, (float) (((double) values[i] - mean[i]) / deviation));
          }
        });
  }

  @Override
  public RowEncoding.Rows read(Path file, boolean withAnswers, Consumer<String> warn) {
    Embeddings rows = Embeddings.read(file, withAnswers, warn);
    if (rows.splits().size() > 1) {
      warn.accept(
          "%s has several splits. All are read, and their rows are numbered in the order training, validation, test."
              .formatted(file));
    }
    int[] all = IntStream.range(0, rows.size()).toArray();
    return new RowEncoding.Rows(
        inputs(rows).of(all),
        Arrays.stream(all).boxed().toList(),
        withAnswers ? Arrays.stream(all).mapToObj(rows::name).toList() : List.of(),
        new double[0],
        List.of());
  }

  @Override
  public RowEncoding.Scale units() {
    return RowEncoding.Scale.PLAIN;
  }

  @Override
  public Shape shape() {
    return new Shape(mean.length);
  }

  @Override
  public boolean hasClasses() {
    return true;
  }

  @Override
  public String toJson() {
    return Json.line(this);
  }
}
