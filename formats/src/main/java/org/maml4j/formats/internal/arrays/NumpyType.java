package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** A NumPy dtype of numbers or strings. A pickle sets its byte order after making it. */
public final class NumpyType {
  private final char kind;
  private final int width;
  private ByteOrder order = ByteOrder.LITTLE_ENDIAN;

  /** Takes a code such as {@code u1}, {@code f8} or {@code U9}. */
  NumpyType(String code) throws IOException {
    if (!code.matches("b1|[iu][1248]|f[48]|[SU][0-9]{1,4}")) {
      String name = code.startsWith("O") ? "object" : code;
      throw PickleConstructor.refusal("the NumPy dtype " + name);
    }
    kind = code.charAt(0);
    width = Integer.parseInt(code.substring(1));
  }

  void setBigEndian(boolean big) {
    order = big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  public String code() {
    return kind + Integer.toString(width);
  }

  public String name() {
    return switch (kind) {
      case 'b' -> "bool";
      case 'i' -> "int" + 8 * width;
      case 'u' -> "uint" + 8 * width;
      case 'f' -> "float" + 8 * width;
      default -> "strings";
    };
  }

  public boolean isInteger() {
    return kind == 'i' || kind == 'u';
  }

  int itemBytes() {
    return kind == 'U' ? 4 * width : width;
  }

  /** Returns one item as a Boolean, Long, Double or String. */
  Object item(byte[] bytes) {
    ByteBuffer item = ByteBuffer.wrap(bytes).order(order);
    return switch (kind) {
      case 'b' -> item.get() != 0;
      case 'i' -> signed(item);
      case 'u' -> signed(item) & (-1L >>> (64 - 8 * width));
      case 'f' -> width == 4 ? item.getFloat() : item.getDouble();
      default -> new String(bytes, charset()).replace("\0", "");
    };
  }

  private long signed(ByteBuffer item) {
    return switch (width) {
      case 1 -> item.get();
      case 2 -> item.getShort();
      case 4 -> item.getInt();
      default -> item.getLong();
    };
  }

  private Charset charset() {
    return kind == 'S'
        ? StandardCharsets.ISO_8859_1
        : Charset.forName(order == ByteOrder.BIG_ENDIAN ? "UTF-32BE" : "UTF-32LE");
  }
}
