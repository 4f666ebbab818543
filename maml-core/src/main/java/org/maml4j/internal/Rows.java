package org.maml4j.internal;

import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

/** Builds arrays, and cuts and joins them along their first axis. */
public final class Rows {
  private Rows() {}

  /** Returns an array of one value. */
  public static PlainArray filled(double value, Shape shape) {
    double[] values = new double[Math.toIntExact(shape.size())];
    Arrays.fill(values, value);
    return PlainArray.of(values, shape.getShape());
  }

  /** Returns the rows of one array, followed by those of another. */
  public static PlainArray concat(PlainArray first, PlainArray second) {
    Shape row = first.shape().slice(1);
    if (second.shape().isScalar() || !row.equals(second.shape().slice(1))) {
      throw new InputException(
          "The support set has the shape %s but the queries %s. Give examples of one size."
              .formatted(first.shape(), second.shape()));
    } else if (first.type() != second.type()) {
      return concat(real(first), real(second));
    }
    ByteBuffer both = ByteBuffer.allocate(first.bytes().capacity() + second.bytes().capacity());
    both.put(first.bytes()).put(second.bytes());
    return rows(both.array(), first.type(), first.shape().head() + second.shape().head(), row);
  }

  /** Returns the rows at these positions. */
  public static PlainArray select(PlainArray array, int[] positions) {
    Shape row = array.shape().slice(1);
    int length = (int) row.size() * array.type().getNumOfBytes();
    byte[] picked = new byte[positions.length * length];
    ByteBuffer source = array.bytes();
    for (int i = 0; i < positions.length; i++) {
      source.get(positions[i] * length, picked, i * length, length);
    }
    return rows(picked, array.type(), positions.length, row);
  }

  private static PlainArray real(PlainArray array) {
    return PlainArray.of(array.toDoubles(), array.shape().getShape());
  }

  private static PlainArray rows(byte[] bytes, DataType type, long count, Shape row) {
    return PlainArray.wrap(bytes, type, new Shape(count).addAll(row).getShape());
  }
}
