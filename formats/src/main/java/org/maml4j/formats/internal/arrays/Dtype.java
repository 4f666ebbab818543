package org.maml4j.formats.internal.arrays;

import ai.djl.ndarray.types.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.maml4j.PlainArray;

/** The element types that are read from files, under their names in safetensors. */
enum Dtype {
  F64(DataType.FLOAT64),
  F32(DataType.FLOAT32),
  F16(DataType.FLOAT16),
  BF16(DataType.BFLOAT16),
  I64(DataType.INT64),
  I32(DataType.INT32),
  I16(DataType.INT16),
  I8(DataType.INT8),
  U64(DataType.UINT64),
  U32(DataType.UINT32),
  U16(DataType.UINT16),
  U8(DataType.UINT8),
  BOOL(DataType.BOOLEAN);

  private final DataType type;

  Dtype(DataType type) {
    this.type = type;
  }

  static Dtype of(DataType type) {
    return Stream.of(values()).filter(each -> each.type == type).findFirst().orElseThrow();
  }

  static Optional<Dtype> named(String name) {
    return Stream.of(values()).filter(each -> each.name().equals(name)).findFirst();
  }

  /** Takes NumPy's code without its byte order, such as {@code u1} or {@code f8}. */
  static Optional<Dtype> ofNumpy(String code) {
    if (!code.matches("[fiu][1248]")) {
      return code.equals("b1") ? Optional.of(BOOL) : Optional.empty();
    }
    return named(
        code.toUpperCase(Locale.ROOT).substring(0, 1) + Byte.SIZE * (code.charAt(1) - '0'));
  }

  String word() {
    return type.name().toLowerCase(Locale.ROOT);
  }

  /** Reverses each element's bytes, in place. */
  void swap(byte[] bytes) {
    for (int start = 0; start < bytes.length; start += width()) {
      for (int low = start, high = start + width() - 1; low < high; low++, high--) {
        byte kept = bytes[low];
        bytes[low] = bytes[high];
        bytes[high] = kept;
      }
    }
  }

  int width() {
    return type.getNumOfBytes();
  }

  int decodedWidth() {
    return switch (this) {
      case F32, F16, BF16 -> Float.BYTES;
      case U8 -> 1;
      default -> Long.BYTES;
    };
  }

  /** Takes little-endian elements. Types that an array cannot hold become float32 or int64. */
  PlainArray decode(byte[] bytes, long[] shape) {
    return switch (this) {
      case F64, F32, I64, U8 -> PlainArray.wrap(bytes, type, shape);
      case F16, BF16 -> floats(bytes, shape);
      default -> integers(bytes, shape);
    };
  }

  private PlainArray integers(byte[] bytes, long[] shape) {
    int width = width();
    boolean signed = name().startsWith("I");
    long[] values = new long[bytes.length / width];
    for (int i = 0; i < values.length; i++) {
      long bits = 0;
      for (int place = 0; place < width; place++) {
        bits = bits >>> Byte.SIZE | (long) bytes[i * width + place] << (Long.SIZE - Byte.SIZE);
      }
      int spare = Long.SIZE - Byte.SIZE * width;
      values[i] = signed ? bits >> spare : bits >>> spare;
    }
    return PlainArray.of(values, shape);
  }

  private PlainArray floats(byte[] bytes, long[] shape) {
    ByteBuffer halves = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    float[] values = new float[bytes.length / Short.BYTES];
    for (int i = 0; i < values.length; i++) {
      int bits = Short.toUnsignedInt(halves.getShort(i * Short.BYTES));
      values[i] = this == BF16 ? Float.intBitsToFloat(bits << 16) : half(bits);
    }
    return PlainArray.of(values, shape);
  }

  /** IEEE binary16: a sign, 5 bits of exponent with a bias of 15, and 10 bits of fraction. */
  private static float half(int bits) {
    int exponent = (bits >> 10) & 31;
    int fraction = bits & 1023;
    float size =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 31 -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (1024 + fraction), exponent - 25);
        };
    return bits >> 15 == 0 ? size : -size;
  }
}
