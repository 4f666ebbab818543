package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;

/** A pickled NumPy dtype of numbers or strings. A pickle sets its byte order after making it. */
public final class NumpyType {
  private final String code;
  private final @Nullable Dtype number;
  private boolean bigEndian;

  /** Takes a code such as {@code u1}, {@code f8} or {@code U9}. */
  NumpyType(String code) throws IOException {
    this.code = code;
    number = Dtype.ofNumpy(code).orElse(null);
    if (number == null && !code.matches("[SU][0-9]{1,4}")) {
      String name = code.startsWith("O") ? "object" : code;
      throw PickleConstructor.refusal("the NumPy dtype " + name);
    }
  }

  void setBigEndian(boolean big) {
    bigEndian = big;
  }

  /** Returns a word for messages, such as {@code uint8}. */
  public String name() {
    return number == null ? "strings" : number.word();
  }

  /** Tells whether the items are whole numbers, signed or not. */
  public boolean isInteger() {
    return code.matches("[iu].");
  }

  int itemBytes() {
    return (code.startsWith("U") ? 4 : 1) * Integer.parseInt(code.substring(1));
  }

  /** Returns one item as a Boolean, Long, Double or String. */
  Object item(byte[] bytes) {
    if (number == null) {
      String wide = bigEndian ? "UTF-32BE" : "UTF-32LE";
      Charset charset = Charset.forName(code.startsWith("U") ? wide : "ISO-8859-1");
      return new String(bytes, charset).replace("\0", "");
    }
    if (bigEndian) {
      number.swap(bytes);
    }
    PlainArray item = number.decode(bytes, new long[] {1});
    return switch (code.charAt(0)) {
      case 'b' -> item.toLongs()[0] != 0;
      case 'f' -> item.toDoubles()[0];
      default -> number == Dtype.U8 ? Byte.toUnsignedLong(bytes[0]) : item.toLongs()[0];
    };
  }
}
