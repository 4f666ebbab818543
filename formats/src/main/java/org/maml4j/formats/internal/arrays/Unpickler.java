package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the data in a Python pickle of protocol 2 to 5, and runs none of its code.
 *
 * <p>Lists and tuples become Lists, dicts Maps, numbers Longs and Doubles, and arrays {@link
 * NumpyArray}s. Text and bytes (as Latin-1) both become Strings, so either serves as a key; long
 * ones stay in the file as {@link StoredString}s.
 *
 * <p>{@code net.razorvine:pickle} does not fit: its constructors are in one static table, shared
 * with Spark, so names can be neither added nor refused for one reader; and it allocates whatever
 * length a file claims.
 */
public final class Unpickler {
  /** Bounds the heap. Row numbers as NumPy scalars, the longest way to write them, fit easily. */
  private static final int MOST_STEPS = 2_000_000;

  private static final int LONGEST_STRING = 1024;
  private static final int STRING_BYTES_PER_STEP = 32;

  /** More than an array takes under any protocol. */
  private static final int STEPS_PER_ARRAY = 48;

  /** What a list's arrays share, such as their dtype, comes among the first values. */
  private static final int SHARED_VALUES = 1000;

  /** Python's None. */
  enum None {
    NONE
  }

  private final PickleInput in;
  private final PickleDialect dialect;
  private final List<Object> stack = new ArrayList<>();
  private final Deque<Integer> marks = new ArrayDeque<>();
  private final Map<Long, Object> memo = new HashMap<>();
  private final boolean isArrayList;
  private long steps;
  private long memoized;

  private Unpickler(PickleInput in, PickleDialect dialect, boolean isArrayList) {
    this.in = in;
    this.dialect = dialect;
    this.isArrayList = isArrayList;
  }

  /** Returns a file's content. An exception's message is a clause about the file. */
  public static Object read(FileChannel file) throws IOException {
    return read(new PickleInput(file), PickleConstructor.NUMPY);
  }

  /** Returns a list of arrays, which may be so long that what built each one must be forgotten. */
  public static List<NumpyArray> readArrays(FileChannel file) throws IOException {
    if (read(new PickleInput(file), PickleConstructor.NUMPY, true) instanceof List<?> items
        && items.stream().allMatch(NumpyArray.class::isInstance)) {
      return items.stream().map(NumpyArray.class::cast).toList();
    }
    throw new IOException("it is not a list of NumPy arrays");
  }

  /** Returns the next pickle's content, and leaves the input just after it. */
  static Object read(PickleInput in, PickleDialect dialect) throws IOException {
    return read(in, dialect, false);
  }

  private static Object read(PickleInput in, PickleDialect dialect, boolean isArrayList)
      throws IOException {
    int protocol = in.next() == 0x80 ? in.next() : 0;
    if (protocol < 2 || protocol > 5) {
      throw new IOException("it is not a pickle of protocol 2 to 5");
    }
    Unpickler reader = new Unpickler(in, dialect, isArrayList);
    for (int opcode = in.next(); opcode != '.'; opcode = in.next()) {
      if (++reader.steps > MOST_STEPS) {
        throw new IOException("it has over " + MOST_STEPS + " instructions outside its arrays");
      }
      reader.step(opcode);
    }
    return reader.pop();
  }

  /** The comments give the opcodes' names in Python's {@code pickletools}. */
  private void step(int opcode) throws IOException {
    switch (opcode) {
      case 0x95 -> in.length(8); // FRAME
      case '(' -> marks.push(stack.size()); // MARK
      case 'q' -> remember(in.unsigned(1)); // BINPUT
      case 'r' -> remember(in.unsigned(4)); // LONG_BINPUT
      case 0x94 -> remember(memoized++); // MEMOIZE
      case 'a' -> append(last(1)); // APPEND
      case 'e' -> append(marked()); // APPENDS
      case 's' -> setItems(last(2)); // SETITEM
      case 'u' -> setItems(marked()); // SETITEMS
      case 'b' -> { // BUILD
        Object state = pop();
        dialect.build(top(), state);
      }
      case '0' -> pop(); // POP
      case '1', 0x90 -> marked(); // POP_MARK, ADDITEMS: a set's items are never read
      default -> stack.add(value(opcode));
    }
  }

  private void remember(long key) throws IOException {
    Object value = top();
    boolean isPartOfAnArray = value instanceof List || value instanceof StoredString;
    if (!isArrayList || !isPartOfAnArray || memo.size() < SHARED_VALUES) {
      memo.put(key, value);
    }
  }

  private Object value(int opcode) throws IOException {
    return switch (opcode) {
      case 'N' -> None.NONE;
      case 0x88 -> true; // NEWTRUE
      case 0x89 -> false; // NEWFALSE
      case 'K' -> in.unsigned(1); // BININT1
      case 'M' -> in.unsigned(2); // BININT2
      case 'J' -> (long) (int) in.unsigned(4); // BININT
      case 'I' -> decimal(in.line()); // INT, which Python 2 uses beyond 32 bits
      case 0x8A -> integer(in.next()); // LONG1
      case 'G' -> Double.longBitsToDouble(Long.reverseBytes(in.unsigned(8))); // BINFLOAT
      case 'U', 'C' -> string(1, false); // SHORT_BINSTRING, SHORT_BINBYTES
      case 'T', 'B' -> string(4, false); // BINSTRING, BINBYTES
      case 0x8E, 0x96 -> string(8, false); // BINBYTES8, BYTEARRAY8
      case 0x8C -> string(1, true); // SHORT_BINUNICODE
      case 'X' -> string(4, true); // BINUNICODE
      case 0x8D -> string(8, true); // BINUNICODE8
      case ']', ')' -> new ArrayList<>(); // EMPTY_LIST, EMPTY_TUPLE
      case 0x85, 0x86, 0x87 -> last(opcode - 0x84); // TUPLE1, TUPLE2, TUPLE3
      case 't' -> marked(); // TUPLE
      case '}' -> new LinkedHashMap<>(); // EMPTY_DICT
      case 'h' -> recall(in.unsigned(1)); // BINGET
      case 'j' -> recall(in.unsigned(4)); // LONG_BINGET
      case 'c' -> dialect.named(in.line(), in.line()); // GLOBAL
      case 0x93 -> global(last(2)); // STACK_GLOBAL
      case 'R', 0x81 -> call(last(2)); // REDUCE, NEWOBJ
      case 0x92 -> call(last(3)); // NEWOBJ_EX
      case 'i' -> instance(in.line() + "." + in.line()); // INST
      case 'o' -> instance("an instance of a Python 2 class"); // OBJ
      case 0x8F -> dialect.unread("a set"); // EMPTY_SET
      case 0x91 -> instance("a set"); // FROZENSET
      case 0x97 -> throw PickleConstructor.refusal("a buffer outside the file"); // NEXT_BUFFER
      case 'P' -> dialect.persistent(in.line()); // PERSID
      case 'Q' -> dialect.persistent(pop()); // BINPERSID
      default -> throw in.damaged("the unexpected instruction 0x" + Integer.toHexString(opcode));
    };
  }

  private Object string(int lengthBytes, boolean isText) throws IOException {
    long length = in.length(lengthBytes);
    if (length > LONGEST_STRING) {
      steps -= isArrayList ? STEPS_PER_ARRAY : 0;
      return in.skip(length, isText);
    }
    steps += length / STRING_BYTES_PER_STEP;
    return new String(
        in.bytes((int) length), isText ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1);
  }

  private long decimal(String digits) throws IOException {
    try {
      return Long.parseLong(digits);
    } catch (NumberFormatException e) {
      throw in.damaged("a malformed number");
    }
  }

  private Number integer(int length) throws IOException {
    steps += length / STRING_BYTES_PER_STEP;
    byte[] bigEndian = new byte[Math.max(length, 1)];
    for (int i = length - 1; i >= 0; i--) {
      bigEndian[i] = (byte) in.next();
    }
    BigInteger value = new BigInteger(bigEndian);
    return value.bitLength() < Long.SIZE ? Long.valueOf(value.longValue()) : value;
  }

  private Object recall(long key) throws IOException {
    Object value = memo.get(key);
    if (value == null) {
      throw in.damaged("a reference to nothing");
    }
    return value;
  }

  private Object global(List<Object> pair) throws IOException {
    if (pair.get(0) instanceof String module && pair.get(1) instanceof String name) {
      return dialect.named(module, name);
    }
    throw in.damaged("a name that is not text");
  }

  private Object call(List<Object> pair) throws IOException {
    if (pair.get(1) instanceof List<?> given) {
      return dialect.call(pair.get(0), given);
    }
    throw in.damaged("a call without a name or arguments");
  }

  /** Drops the marked values that an unread object is made of. */
  private Object instance(String what) throws IOException {
    Object unread = dialect.unread(what);
    marked();
    return unread;
  }

  @SuppressWarnings("unchecked") // Every List on the stack was made here, for any Object.
  private void append(List<Object> items) throws IOException {
    if (top() instanceof List<?> list) {
      ((List<Object>) list).addAll(items);
    } else if (!(top() instanceof TorchPickle.Inert)) {
      throw in.damaged("items without a list");
    }
  }

  @SuppressWarnings("unchecked") // So was every Map.
  private void setItems(List<Object> items) throws IOException {
    Object target = top() instanceof TorchPickle.Inert inert ? inert.items() : top();
    if (!(target instanceof Map<?, ?> dict) || items.size() % 2 != 0) {
      throw in.damaged("items without a dict");
    }
    for (int i = 0; i < items.size(); i += 2) {
      ((Map<Object, Object>) dict)
          .put(PickleConstructor.key(items.get(i), dialect), items.get(i + 1));
    }
  }

  private Object top() throws IOException {
    if (stack.isEmpty()) {
      throw in.damaged("a missing value");
    }
    return stack.get(stack.size() - 1);
  }

  private Object pop() throws IOException {
    return last(1).get(0);
  }

  /** Takes what was pushed since the latest mark. */
  private List<Object> marked() throws IOException {
    return last(marks.isEmpty() ? -1 : stack.size() - marks.pop());
  }

  private List<Object> last(int count) throws IOException {
    if (count < 0 || count > stack.size()) {
      throw in.damaged("a missing value");
    }
    List<Object> tail = stack.subList(stack.size() - count, stack.size());
    List<Object> items = new ArrayList<>(tail);
    tail.clear();
    return items;
  }
}
