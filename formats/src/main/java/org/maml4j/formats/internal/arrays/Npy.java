package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.files.Text;

/**
 * Reads one array in NumPy's format: a magic word, a version, a header's length, the header as a
 * Python dict, and the elements. No memory is set aside on the header's word alone.
 */
final class Npy {
  private static final String MAGIC = "\u0093NUMPY";
  private static final int LARGEST_HEADER = 1 << 20;
  private static final long LARGEST_ARRAY = 2_000_000_000;

  private static final Pattern STRINGS = Pattern.compile("['\"]([<>|=]?)([US])([1-9]\\d{0,5})");

  private final String name;
  private final InputStream in;

  private Npy(String name, InputStream in) {
    this.name = name;
    this.in = in;
  }

  /**
   * Reads a stream to its end, widening elements as {@link Safetensors#read} does.
   *
   * @param name what messages call the array
   */
  static PlainArray read(String name, InputStream in) throws IOException {
    return new Npy(name, in).read();
  }

  /** Reads a list of strings, of type U or of UTF-8 in type S. Any other type gives nothing. */
  static Optional<List<String>> strings(String name, InputStream in) throws IOException {
    return new Npy(name, in).strings();
  }

  private Optional<List<String>> strings() throws IOException {
    String header = header();
    Matcher type = STRINGS.matcher(field(header, "descr", "\\[|['\"][^'\"]*"));
    if (!type.matches()) {
      return Optional.empty();
    }
    boolean wide = type.group(2).equals("U");
    int width = Integer.parseInt(type.group(3)) * (wide ? Integer.BYTES : 1);
    long[] shape = shape(field(header, "shape", "\\([\\d\\s,L]*\\)"), Dtype.F32);
    long count = Arrays.stream(shape).reduce(1, (a, b) -> a * b);
    if (shape.length == 0 || shape[0] != count) {
      throw new InputException(
          "%s has the shape %s. Give one label for each example."
              .formatted(name, Arrays.toString(shape)));
    }
    Charset utf32 = Charset.forName(type.group(1).equals(">") ? "UTF-32BE" : "UTF-32LE");
    Map<String, String> known = new HashMap<>();
    List<String> strings = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      byte[] bytes = next(width, "string " + i);
      // NumPy pads with NULs.
      String text = (wide ? new String(bytes, utf32) : Text.decode(bytes)).trim();
      strings.add(known.computeIfAbsent(text, same -> same));
    }
    return Optional.of(strings);
  }

  private PlainArray read() throws IOException {
    String header = header();
    String descr = field(header, "descr", "\\[|['\"][^'\"]*").replaceFirst("['\"]", "");
    Dtype type = type(descr);
    long[] shape = shape(field(header, "shape", "\\([\\d\\s,L]*\\)"), type);
    boolean fortran = field(header, "fortran_order", "True|False").equals("True");
    int count = (int) Arrays.stream(shape).reduce(1, (a, b) -> a * b);
    byte[] bytes = next(count * type.width(), "the shape " + Arrays.toString(shape));
    if (in.read() >= 0) {
      throw damaged("it holds more than its shape " + Arrays.toString(shape) + " needs");
    }
    if (descr.startsWith(">")) {
      type.swap(bytes);
    }
    return type.decode(fortran ? inRowOrder(bytes, shape, type.width()) : bytes, shape);
  }

  private String header() throws IOException {
    if (!new String(in.readNBytes(MAGIC.length()), StandardCharsets.ISO_8859_1).equals(MAGIC)) {
      throw damaged("it does not start as one");
    }
    int version = next(2, "its header")[0];
    if (version < 1 || version > 3) {
      throw damaged("its format has the unknown version " + version);
    }
    byte[] size = Arrays.copyOf(next(version == 1 ? 2 : 4, "its header"), Long.BYTES);
    long length = ByteBuffer.wrap(size).order(ByteOrder.LITTLE_ENDIAN).getLong();
    if (length > LARGEST_HEADER) {
      throw damaged("its header claims " + length + " bytes");
    }
    return new String(next((int) length, "its header"), StandardCharsets.ISO_8859_1);
  }

  private String field(String header, String key, String value) {
    Matcher found =
        Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*(" + value + ")").matcher(header);
    if (!found.find()) {
      throw damaged("its header has no valid " + key);
    }
    return found.group(1);
  }

  private Dtype type(String descr) {
    String code = descr.replaceFirst("^[<>|=]", "");
    // NumPy has no bfloat16, and saves that of JAX and ml_dtypes as two raw bytes.
    Optional<Dtype> type = code.equals("V2") ? Optional.of(Dtype.BF16) : Dtype.ofNumpy(code);
    String content =
        switch (code.replaceAll("\\d", "")) {
          case "O" -> "pickled Python objects, which are never read";
          case "[" -> "records";
          case "S", "U" -> "strings";
          default -> "the type " + code.replaceAll("\\P{Print}", "?");
        };
    return type.orElseThrow(
        () ->
            new InputException(
                "%s holds %s. Save it as plain floats or integers.".formatted(name, content)));
  }

  private long[] shape(String tuple, Dtype type) {
    double[] axes =
        Pattern.compile("\\d+")
            .matcher(tuple)
            .results()
            .mapToDouble(axis -> new BigInteger(axis.group()).doubleValue())
            .toArray();
    // A double cannot overflow here. An empty axis must not hide the size of the others.
    double count = Arrays.stream(axes).reduce(1, (a, b) -> a * Math.max(1, b));
    if (count * type.decodedWidth() > LARGEST_ARRAY) {
      throw new InputException(
          "%s claims the shape %s, which takes more than the limit of 2 GB. Save fewer examples or features."
              .formatted(name, tuple));
    }
    return Arrays.stream(axes).mapToLong(axis -> (long) axis).toArray();
  }

  private byte[] next(int length, String purpose) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw damaged("%s needs %s bytes, but %s are left".formatted(purpose, length, bytes.length));
    }
    return bytes;
  }

  /** In Fortran order the first axis runs fastest, and in row order the last. */
  private static byte[] inRowOrder(byte[] bytes, long[] shape, int width) {
    byte[] rows = new byte[bytes.length];
    for (int from = 0; from < bytes.length / width; from++) {
      long rest = from;
      long to = 0;
      for (long axis : shape) {
        to = to * axis + rest % axis;
        rest /= axis;
      }
      System.arraycopy(bytes, from * width, rows, (int) to * width, width);
    }
    return rows;
  }

  private InputException damaged(String cause) {
    return new InputException(
        "%s is not a whole NumPy array: %s. Copy it again, or write it with numpy.save."
            .formatted(name, cause));
  }
}
