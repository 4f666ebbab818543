package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every Python name that a pickle may use, and what stands in for calling it. */
enum PickleConstructor {
  EMPTY_ARRAY,
  ARRAY_FROM_BUFFER,
  SCALAR,
  DTYPE,
  ENCODE,
  EMPTY_BYTES,
  DEFAULT_DICT,
  ORDERED_DICT,
  /** A type that is only mentioned, as {@code list} is in {@code defaultdict(list)}. */
  MENTIONED;

  /** Reads NumPy's arrays and Python's containers, and refuses all else. */
  static final PickleDialect NUMPY =
      new PickleDialect() {
        @Override
        public Object named(String module, String name) throws IOException {
          return PickleConstructor.named(module, name);
        }

        @Override
        public Object call(Object callee, List<?> arguments) throws IOException {
          if (callee instanceof PickleConstructor constructor) {
            return constructor.call(arguments);
          }
          throw new IOException("it is damaged: a call without a name or arguments");
        }

        @Override
        public void build(Object target, Object state) throws IOException {
          PickleConstructor.build(target, state instanceof List<?> list ? list : List.of());
        }

        @Override
        public Object persistent(Object id) throws IOException {
          return unread("a persistent ID, as torch.save writes");
        }

        @Override
        public Object unread(String what) throws IOException {
          throw refusal(what);
        }
      };

  /** In bytes. Each scalar is a copy, which a pickle could ask for again and again. */
  private static final int LARGEST_SCALAR = 256;

  private static PickleConstructor named(String module, String name) throws IOException {
    String usual = module.replace("numpy._core", "numpy.core").replace("__builtin__", "builtins");
    return switch (usual + "." + name) {
      case "numpy.core.multiarray._reconstruct" -> EMPTY_ARRAY;
      case "numpy.core.numeric._frombuffer" -> ARRAY_FROM_BUFFER;
      case "numpy.core.multiarray.scalar" -> SCALAR;
      case "numpy.dtype" -> DTYPE;
      case "_codecs.encode" -> ENCODE;
      case "builtins.bytes" -> EMPTY_BYTES;
      case "collections.defaultdict" -> DEFAULT_DICT;
      case "collections.OrderedDict" -> ORDERED_DICT;
      case "numpy.ndarray", "builtins.list", "builtins.dict", "builtins.int", "builtins.long" ->
          MENTIONED;
      default -> throw refusal(module + "." + name);
    };
  }

  static IOException refusal(String what) {
    return new IOException(
        "it asks for "
            + what.replaceAll("\\P{Print}", "?")
            + ", but only arrays, lists, dicts, strings and numbers are read from a pickle");
  }

  private Object call(List<?> arguments) throws IOException {
    int count = arguments.size();
    if (this == EMPTY_ARRAY) {
      return new NumpyArray();
    }
    if (this == ARRAY_FROM_BUFFER && count >= 4) {
      boolean inRowOrder = "C".equals(arguments.get(3));
      return new NumpyArray()
          .fill(arguments.get(2), arguments.get(1), inRowOrder, arguments.get(0));
    }
    if (this == SCALAR
        && count == 2
        && arguments.get(1) instanceof String bytes
        && bytes.length() <= LARGEST_SCALAR) {
      return new NumpyArray().fill(List.of(), arguments.get(0), true, bytes).items().get(0);
    }
    if (this == DTYPE && count >= 1 && arguments.get(0) instanceof String code) {
      return new NumpyType(code);
    }
    if (this == ENCODE && count == 2 && "latin1".equals(arguments.get(1))) {
      return arguments.get(0); // Bytes are held as Latin-1 text already.
    }
    if (this == EMPTY_BYTES && count == 0) {
      return "";
    }
    if (this == DEFAULT_DICT || (this == ORDERED_DICT && count == 0)) {
      return new LinkedHashMap<>();
    }
    if (this == ORDERED_DICT && arguments.get(0) instanceof List<?> pairs) {
      return fromPairs(pairs, NUMPY);
    }
    throw refusal("a call that NumPy and Python's containers never make");
  }

  /** Python 2 gives an OrderedDict its items as an argument. */
  static Map<Object, Object> fromPairs(List<?> pairs, PickleDialect dialect) throws IOException {
    Map<Object, Object> dict = new LinkedHashMap<>();
    for (Object each : pairs) {
      if (!(each instanceof List<?> pair) || pair.size() != 2) {
        throw new IOException("it is damaged: an OrderedDict's item is not a pair");
      }
      dict.put(key(pair.get(0), dialect), pair.get(1));
    }
    // The list is a temporary. Emptied, it cannot be used again and again to fill the heap.
    pairs.clear();
    return dict;
  }

  /** Containers are no keys: hashing one that holds itself would never end. */
  static Object key(Object key, PickleDialect dialect) throws IOException {
    if (key instanceof String || key instanceof Number || key instanceof Boolean) {
      return key;
    }
    return dialect.unread("a dict key that is neither a short string nor a number");
  }

  /** Gives an array or a dtype the state that a pickle's BUILD instruction carries. */
  private static void build(Object target, List<?> state) throws IOException {
    if (target instanceof NumpyArray array && state.size() == 5) {
      array.fill(state.get(1), state.get(2), state.get(3).equals(false), state.get(4));
    } else if (target instanceof NumpyType type && state.size() >= 2) {
      type.setBigEndian(">".equals(state.get(1)));
    } else {
      throw refusal("the state of an object");
    }
  }
}
