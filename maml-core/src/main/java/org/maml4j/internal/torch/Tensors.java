package org.maml4j.internal.torch;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

/** Moves arrays into the engine, and tensors between owners. */
public final class Tensors {
  private static final Script SCRIPT =
      Script.of(
          """
          def same(xs: List[Tensor]) -> List[Tensor]:
            return xs

          def cast(x: Tensor, dtype: int, pixels: bool) -> Tensor:
            y = torch.to(x, dtype)
            return y.div_(255.0) if pixels else y

          def cast_all(xs: List[Tensor], dtype: int) -> List[Tensor]:
            return [torch.to(x, dtype) for x in xs]

          def copy(x: Tensor) -> Tensor:
            return torch.clone(x)

          def zeros(xs: List[Tensor]) -> List[Tensor]:
            return [x.new_zeros([]).expand_as(x) for x in xs]

          def add(sums: List[Tensor], terms: List[Tensor]) -> List[Tensor]:
            return torch._foreach_add(sums, terms)
          """);

  private Tensors() {}

  /** Copies an array into a tensor of the given type. Pixels are scaled to [0, 1]. */
  public static NDArray upload(NDManager owner, PlainArray array, DataType type) {
    return fill(owner, array.shape(), array.type(), type, buffer -> buffer.put(array.bytes()));
  }

  /**
   * Copies sets of arrays {@code [example, …]} into one tensor {@code [example, array, …]}, in
   * which each set's examples follow the last set's. The arrays of a set have one shape and type.
   */
  public static NDArray interleave(NDManager owner, List<List<PlainArray>> sets, DataType type) {
    PlainArray first = sets.get(0).get(0);
    if (sets.stream().anyMatch(set -> set.get(0).type() != first.type())) {
      List<NDArray> parts =
          sets.stream().map(set -> interleave(owner, List.of(set), type)).toList();
      return NDArrays.concat(new NDList(parts));
    }
    long examples = sets.stream().mapToLong(set -> set.get(0).shape().head()).sum();
    Shape example = first.shape().slice(1);
    int length = (int) example.size() * first.type().getNumOfBytes();
    Consumer<ByteBuffer> writer =
        buffer -> {
          int end = 0;
          for (List<PlainArray> set : sets) {
            List<ByteBuffer> sources = set.stream().map(PlainArray::bytes).toList();
            for (int start = 0; start < sources.get(0).capacity(); start += length) {
              for (ByteBuffer source : sources) {
                buffer.put(end, source, start, length);
                end += length;
              }
            }
          }
        };
    return fill(
        owner, new Shape(examples, sets.get(0).size()).addAll(example), first.type(), type, writer);
  }

  // Writes straight into libtorch's memory, where NDManager.create(Buffer) would copy twice.
  private static NDArray fill(
      NDManager owner, Shape shape, DataType stored, DataType type, Consumer<ByteBuffer> writer) {
    try (NDManager host = owner.newSubManager(Device.cpu())) {
      NDArray raw = host.create(shape, stored);
      if (shape.size() > 0) {
        writer.accept(raw.toByteBuffer(true));
      }
      NDArray placed = raw.toDevice(owner.getDevice(), false);
      return SCRIPT.call(owner, "cast", placed, code(type), stored == DataType.UINT8).head();
    }
  }

  /** Converts tensors to another type, differentiably. */
  public static NDList cast(NDManager owner, Collection<NDArray> tensors, DataType type) {
    return SCRIPT.call(owner, "cast_all", tensors, code(type));
  }

  /** Returns a handle on a tensor's values on the owner's device, copying them only if need be. */
  public static NDArray place(NDManager owner, NDArray tensor) {
    if (tensor.getDevice().equals(owner.getDevice())) {
      return share(owner, tensor);
    }
    try (NDManager transit = owner.newSubManager()) {
      return share(owner, share(transit, tensor).toDevice(owner.getDevice(), false));
    }
  }

  /** Returns ATen's number for an element type. */
  private static int code(DataType type) {
    return switch (type) {
      case INT64 -> 4;
      case FLOAT32 -> 6;
      case FLOAT64 -> 7;
      case BFLOAT16 -> 15;
      default -> throw new InputException("Use float32 or float64, not " + type + ".");
    };
  }

  /** Returns another handle on the same tensor, which outlives the first. Nothing is copied. */
  public static NDArray share(NDManager owner, NDArray tensor) {
    return share(owner, List.of(tensor)).head();
  }

  /** Returns other handles on the same tensors. */
  public static NDList share(NDManager owner, Collection<NDArray> tensors) {
    return SCRIPT.call(owner, "same", tensors);
  }

  /** Copies a tensor, differentiably. */
  public static NDArray copy(NDManager owner, NDArray tensor) {
    return SCRIPT.call(owner, "copy", tensor).head();
  }

  /** Returns zeros in the tensors' shapes, which take no memory and cannot be written to. */
  public static NDList zerosLike(NDManager owner, Collection<NDArray> tensors) {
    return SCRIPT.call(owner, "zeros", tensors);
  }

  /** Adds two lists of tensors, item by item. No sums yet stand for zeros. */
  public static NDList accumulate(
      NDManager owner, Collection<NDArray> sums, Collection<NDArray> terms) {
    return sums.isEmpty() ? share(owner, terms) : SCRIPT.call(owner, "add", sums, terms);
  }

  /** Requires a tensor that has not been freed, and returns it. */
  public static NDArray requireOpen(String what, NDArray tensor) {
    if (tensor.isReleased()) {
      throw new IllegalStateException(
          what
              + " is closed, as is all that a closed learner made. Use it while its learner is"
              + " open, or keep a copy from PlainArray.of.");
    }
    return tensor;
  }

  /** Returns the value of a tensor with one element. */
  public static double scalar(NDArray tensor) {
    return PlainArray.of(tensor).toDoubles()[0];
  }
}
