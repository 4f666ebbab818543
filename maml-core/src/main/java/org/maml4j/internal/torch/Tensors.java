package org.maml4j.internal.torch;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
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

          def add(sums: List[Tensor], terms: List[Tensor]) -> List[Tensor]:
            return torch._foreach_add(sums, terms)
          """);

  private Tensors() {}

  /** Copies an array into a tensor of the given type. Pixels are scaled to [0, 1]. */
  public static NDArray upload(NDManager owner, PlainArray array, DataType type) {
    return fill(owner, array.shape(), array.type(), type, buffer -> buffer.put(array.bytes()));
  }

  /** Copies arrays {@code [example, …]} of one shape into a tensor {@code [example, array, …]}. */
  public static NDArray interleave(NDManager owner, List<PlainArray> arrays, DataType type) {
    PlainArray first = arrays.get(0);
    List<ByteBuffer> sources = arrays.stream().map(PlainArray::bytes).toList();
    int examples = (int) first.shape().head();
    int length = sources.get(0).remaining() / examples;
    Shape shape = new Shape(examples, arrays.size()).addAll(first.shape().slice(1));
    Consumer<ByteBuffer> writer =
        buffer -> {
          for (int i = 0; i < examples * sources.size(); i++) {
            buffer.put(
                i * length, sources.get(i % sources.size()), i / sources.size() * length, length);
          }
        };
    return fill(owner, shape, first.type(), type, writer);
  }

  // NDManager.create(Buffer) would borrow memory that the garbage collector frees, under any views.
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

  /** Returns ATen's number for an element type. */
  public static int code(DataType type) {
    return switch (type) {
      case INT64 -> 4;
      case FLOAT32 -> 6;
      case FLOAT64 -> 7;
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

  /** Adds two lists of tensors, item by item. No sums yet stand for zeros. */
  public static NDList accumulate(
      NDManager owner, Collection<NDArray> sums, Collection<NDArray> terms) {
    return sums.isEmpty() ? share(owner, terms) : SCRIPT.call(owner, "add", sums, terms);
  }

  /** Returns the value of a tensor with one element. */
  public static double scalar(NDArray tensor) {
    return PlainArray.of(tensor).toDoubles()[0];
  }
}
