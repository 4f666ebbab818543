package org.maml4j.tasksets.internal.tables;

import ai.djl.ndarray.types.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

/**
 * Turns rows into a network's inputs. Any thread may use it.
 *
 * @param width the features of a row
 */
public record RowInputs(int width, Filler filler) {
  /** Writes one row. */
  @FunctionalInterface
  public interface Filler {
    /** Writes a row's features from a place on, where all values are still 0. */
    void write(int row, FloatBuffer out, int from);
  }

  /** Returns float32 {@code [row, feature]}. */
  public PlainArray of(int[] rows) {
    long size = (long) rows.length * width * Float.BYTES;
    long most = Math.min(2_000_000_000L, Runtime.getRuntime().maxMemory() / 2);
    if (size > most) {
      throw new InputException(
          "%s rows of %s features take %s MB at once, and the limit is %s MB: half of Java's memory, or 2 GB. Give fewer rows at a time."
              .formatted(rows.length, width, size >> 20, most >> 20));
    }
    byte[] bytes = new byte[(int) size];
    FloatBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
    for (int i = 0; i < rows.length; i++) {
      filler.write(rows[i], out, i * width);
    }
    return PlainArray.wrap(bytes, DataType.FLOAT32, rows.length, width);
  }
}
