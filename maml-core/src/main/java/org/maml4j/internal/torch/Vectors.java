package org.maml4j.internal.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;

/** Many tensors as one vector, and such a vector in a Java array. */
public final class Vectors {
  private static final Script SCRIPT =
      Script.of(
          """
          def join(xs: List[Tensor]) -> Tensor:
            # Autograd's known zeros have no memory to read.
            if len(xs) == 1 and not torch._is_zerotensor(xs[0]):
              return torch.detach(xs[0]).contiguous().view([-1])
            return torch.cat([torch.detach(x).reshape([-1]) for x in xs] + [xs[0].new_empty([0])])

          def flat(xs: List[Tensor]) -> Tensor:
            return torch.flatten_dense_tensors(xs) if len(xs) > 1 else join(xs)

          def parts(whole: Tensor, likes: List[Tensor]) -> List[Tensor]:
            return torch.unflatten_dense_tensors(whole, likes)

          def split(whole: Tensor, likes: List[Tensor]) -> List[Tensor]:
            # The parts of a plain split could not be changed in place.
            parts = torch.unsafe_split_with_sizes(whole, [like.numel() for like in likes])
            return [parts[i].view(likes[i].size()) for i in range(len(likes))]
          """);

  private Vectors() {}

  /** Returns the tensors' values in a row, without a history. One tensor may not be copied. */
  public static NDArray join(NDManager owner, List<NDArray> tensors) {
    return SCRIPT.call(owner, "join", tensors).head();
  }

  /** Returns a vector's parts in the shapes of other tensors, through which its gradient flows. */
  public static NDList split(NDManager owner, NDArray whole, List<NDArray> likes) {
    return SCRIPT.call(owner, "split", whole, likes);
  }

  /** As {@link #split}, but quicker for a vector that has no history. */
  public static NDList parts(NDManager owner, NDArray whole, List<NDArray> likes) {
    return SCRIPT.call(owner, "parts", whole, likes);
  }

  /** Shows the values of float32 tensors on the CPU, in a row. They are gone afterwards. */
  public static <T> T read(List<NDArray> tensors, Function<ByteBuffer, T> reader) {
    try (NDArray whole = SCRIPT.call(tensors.get(0).getManager(), "flat", tensors).head()) {
      return reader.apply(whole.toByteBuffer(true));
    }
  }

  /** Copies an array's first values into a float32 tensor on the CPU. */
  public static NDArray of(NDManager owner, float[] values, Shape shape) {
    NDArray tensor = owner.create(shape, DataType.FLOAT32);
    tensor.toByteBuffer(true).asFloatBuffer().put(values, 0, Math.toIntExact(shape.size()));
    return tensor;
  }
}
