package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The dialect of {@code torch.save}: tensors become descriptions, and every other object inert. */
final class TorchPickle implements PickleDialect {
  /** The classes of storages, without {@code torch.} and {@code Storage}. */
  static final Map<String, Dtype> STORAGES =
      Map.of(
          "Double",
          Dtype.F64,
          "Float",
          Dtype.F32,
          "Half",
          Dtype.F16,
          "BFloat16",
          Dtype.BF16,
          "Long",
          Dtype.I64,
          "Int",
          Dtype.I32,
          "Short",
          Dtype.I16,
          "Char",
          Dtype.I8,
          "Byte",
          Dtype.U8,
          "Bool",
          Dtype.BOOL);

  private static final int MOST_AXES = 64;

  private final Map<String, Storage> storages = new HashMap<>();

  private record Name(String module, String name) {}

  /** A run of elements that the file keeps outside its pickle, and that tensors may share. */
  record Storage(String key, Dtype type, long count) {}

  /** A storage from some element on. */
  private record View(Storage storage, long offset) {}

  /** An object that is never made. It keeps what a dict's subclass or a module would hold. */
  static final class Inert {
    private final Map<Object, Object> items = new LinkedHashMap<>(0);
    private Map<?, ?> attributes = Map.of();

    Map<Object, Object> items() {
      return items;
    }

    Map<?, ?> attributes() {
      return attributes;
    }
  }

  /** Returns the storage that the pickle has described under a key, if any. */
  @Nullable Storage storage(Object key) {
    return key instanceof String name ? storages.get(name) : null;
  }

  @Override
  public Object named(String module, String name) {
    return new Name(module, name);
  }

  @Override
  public Object call(Object callee, List<?> arguments) throws IOException {
    String name = callee instanceof Name known ? known.module + "." + known.name : "";
    if (name.equals("collections.OrderedDict")) {
      return !arguments.isEmpty() && arguments.get(0) instanceof List<?> pairs
          ? PickleConstructor.fromPairs(pairs, this)
          : new LinkedHashMap<>();
    }
    return switch (name) {
      case "torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2" -> tensor(arguments);
      case "torch._utils._rebuild_parameter",
          "torch._utils._rebuild_parameter_with_state",
          "torch.nn.parameter.Parameter" ->
          arguments.isEmpty() ? new Inert() : arguments.get(0);
      // A tensor with attributes of its own: (function, class, arguments, attributes).
      case "torch._tensor._rebuild_from_type_v2" ->
          arguments.size() == 4 && arguments.get(2) instanceof List<?> inner
              ? tensor(inner)
              : new Inert();
      default -> {
        if (name.startsWith("torch._utils._rebuild_")) {
          throw unsupported(name);
        }
        yield new Inert();
      }
    };
  }

  private static StridedTensor tensor(List<?> arguments) throws IOException {
    if (arguments.size() < 4
        || !(arguments.get(0) instanceof View view)
        || !(arguments.get(1) instanceof Long offset)) {
      throw new IOException("it is damaged: a tensor lacks its storage");
    }
    if (arguments.size() > 6 && arguments.get(6) instanceof Map<?, ?> flags && !flags.isEmpty()) {
      throw unsupported("a negated or conjugated view");
    }
    return new StridedTensor(
        view.storage, view.offset + offset, axes(arguments.get(2)), axes(arguments.get(3)));
  }

  private static long[] axes(Object given) throws IOException {
    if (given instanceof List<?> axes
        && axes.size() <= MOST_AXES
        && axes.stream().allMatch(axis -> axis instanceof Long length && length >= 0)) {
      return axes.stream().mapToLong(Long.class::cast).toArray();
    }
    throw new IOException("it is damaged: a tensor lacks its shape or strides");
  }

  @Override
  public void build(Object target, Object state) {
    if (target instanceof Inert inert && state instanceof Map<?, ?> attributes) {
      inert.attributes = attributes;
    }
  }

  /** Takes ("storage", class, key, device, count), to which the legacy format adds a view. */
  @Override
  public Object persistent(Object id) throws IOException {
    if (!(id instanceof List<?> parts) || parts.isEmpty() || !"storage".equals(parts.get(0))) {
      return new Inert(); // The legacy format keeps the source of a module's class in this way.
    }
    if (parts.size() < 5
        || !(parts.get(1) instanceof Name type)
        || !(parts.get(2) instanceof String key)
        || !(parts.get(4) instanceof Long count && count >= 0 && count < 1L << 56)) {
      throw new IOException("it is damaged: a storage lacks its type, key or size");
    }
    Dtype dtype = STORAGES.get(type.name.replaceFirst("Storage$", ""));
    if (dtype == null) {
      throw unsupported(type.name);
    }
    Storage storage = new Storage(key, dtype, count);
    if (!storages.computeIfAbsent(key, unused -> storage).equals(storage)) {
      throw new IOException("it is damaged: one storage has two types or sizes");
    }
    return parts.size() > 5
            && parts.get(5) instanceof List<?> view
            && view.size() == 3
            && view.get(1) instanceof Long offset
        ? new View(storage, offset)
        : new View(storage, 0);
  }

  @Override
  public Object unread(String what) {
    return new Inert();
  }

  private static IOException unsupported(String what) {
    return new IOException(
        "it holds a kind of tensor that is not read (%s), such as a sparse, quantized or complex one"
            .formatted(what.replaceAll("\\P{Print}", "?")));
  }
}
