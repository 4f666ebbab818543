package org.maml4j;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.torch.Tensors;

/**
 * An array on the Java heap, in row-major order: nothing to close, and safe to share between
 * threads.
 *
 * <p>Unsigned bytes are pixels: wherever they are read as real numbers, 255 stands for 1.
 */
public final class PlainArray {
  private final byte[] bytes;
  private final DataType type;
  private final Shape shape;

  private PlainArray(byte[] bytes, DataType type, Shape shape) {
    if (bytes.length != shape.size() * type.getNumOfBytes()) {
      throw new InputException(
          "The shape %s needs %d values, but %d were given."
              .formatted(shape, shape.size(), bytes.length / type.getNumOfBytes()));
    }
    this.bytes = bytes;
    this.type = type;
    this.shape = shape;
  }

  /**
   * Wraps little-endian bytes without copying them, so the caller must not change them afterwards.
   *
   * @param type {@code UINT8}, {@code INT64}, {@code FLOAT32} or {@code FLOAT64}
   */
  public static PlainArray wrap(byte[] bytes, DataType type, long... shape) {
    return switch (type) {
      case UINT8, INT64, FLOAT32, FLOAT64 -> new PlainArray(bytes, type, new Shape(shape.clone()));
      default ->
          throw new InputException(
              "Arrays of " + type + " are not supported. Use uint8, int64, float32 or float64.");
    };
  }

  /** Copies single-precision values. */
  public static PlainArray of(float[] values, long... shape) {
    byte[] bytes = new byte[Math.multiplyExact(values.length, Float.BYTES)];
    view(bytes).asFloatBuffer().put(values);
    return wrap(bytes, DataType.FLOAT32, shape);
  }

  /** Copies double-precision values. */
  public static PlainArray of(double[] values, long... shape) {
    byte[] bytes = new byte[Math.multiplyExact(values.length, Double.BYTES)];
    view(bytes).asDoubleBuffer().put(values);
    return wrap(bytes, DataType.FLOAT64, shape);
  }

  /** Copies integers, such as labels. */
  public static PlainArray of(long[] values, long... shape) {
    byte[] bytes = new byte[Math.multiplyExact(values.length, Long.BYTES)];
    view(bytes).asLongBuffer().put(values);
    return wrap(bytes, DataType.INT64, shape);
  }

  /** Copies a tensor from the engine. */
  public static PlainArray of(NDArray tensor) {
    Tensors.requireOpen("The tensor", tensor);
    byte[] bytes = new byte[Math.toIntExact(tensor.size() * tensor.getDataType().getNumOfBytes())];
    tensor.toByteBuffer().get(bytes);
    return wrap(bytes, tensor.getDataType(), tensor.getShape().getShape());
  }

  /** Returns a double-precision array of one value. */
  public static PlainArray filled(double value, Shape shape) {
    double[] values = new double[Math.toIntExact(shape.size())];
    Arrays.fill(values, value);
    return of(values, shape.getShape());
  }

  /** Returns these rows, followed by another array's. Two types are joined as real numbers. */
  public PlainArray concat(PlainArray other) {
    if (shape.isScalar()
        || other.shape.isScalar()
        || !shape.slice(1).equals(other.shape.slice(1))) {
      throw new InputException(
          "Arrays of the shapes %s and %s cannot be joined. Give examples of one size."
              .formatted(shape, other.shape));
    } else if (type != other.type) {
      return of(toDoubles(), shape.getShape())
          .concat(of(other.toDoubles(), other.shape.getShape()));
    }
    byte[] both = Arrays.copyOf(bytes, Math.addExact(bytes.length, other.bytes.length));
    System.arraycopy(other.bytes, 0, both, bytes.length, other.bytes.length);
    return withRows(both, shape.head() + other.shape.head());
  }

  /** Returns the rows at these positions along the first axis, which may repeat. */
  public PlainArray rows(int... positions) {
    if (shape.isScalar() || Arrays.stream(positions).anyMatch(p -> p < 0 || p >= shape.head())) {
      throw new InputException(
          "An array of the shape %s lacks some of the rows %s. Count along its first axis, from 0."
              .formatted(shape, Arrays.toString(positions)));
    }
    int length = (int) shape.slice(1).size() * type.getNumOfBytes();
    byte[] picked = new byte[Math.multiplyExact(positions.length, length)];
    for (int i = 0; i < positions.length; i++) {
      System.arraycopy(bytes, positions[i] * length, picked, i * length, length);
    }
    return withRows(picked, positions.length);
  }

  private PlainArray withRows(byte[] rows, long count) {
    return new PlainArray(rows, type, new Shape(count).addAll(shape.slice(1)));
  }

  private static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns the length of each axis. */
  public Shape shape() {
    return shape;
  }

  /** Returns the type of the stored elements. */
  public DataType type() {
    return type;
  }

  /** Returns a read-only, little-endian view of the elements. */
  public ByteBuffer bytes() {
    return ByteBuffer.wrap(bytes).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns the elements as real numbers; pixels lie between 0 and 1. */
  public double[] toDoubles() {
    ByteBuffer buffer = bytes();
    double[] values = new double[(int) shape.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          switch (type) {
            case UINT8 -> Byte.toUnsignedInt(buffer.get()) / 255.0;
            case INT64 -> (double) buffer.getLong();
            case FLOAT32 -> buffer.getFloat();
            default -> buffer.getDouble();
          };
    }
    return values;
  }

  /** Returns the elements as {@link #toDoubles} does, rounded to single precision. */
  public float[] toFloats() {
    double[] exact = toDoubles();
    float[] values = new float[exact.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) exact[i];
    }
    return values;
  }

  /** Returns the elements of an array of integers, such as labels. */
  public long[] toLongs() {
    if (type != DataType.INT64) {
      throw new IllegalStateException("This array holds " + type + ", not int64.");
    }
    long[] values = new long[(int) shape.size()];
    bytes().asLongBuffer().get(values);
    return values;
  }

  /** Two arrays are equal when they have the same type, shape and bits. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PlainArray that
        && type == that.type
        && shape.equals(that.shape)
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Objects.hash(type.name(), shape, Arrays.hashCode(bytes));
  }

  @Override
  public String toString() {
    return type + " " + shape;
  }
}
