package org.maml4j.internal.fused;

import ai.djl.Device;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Torch;

/**
 * How large products are computed. Rules call {@code product(a, b)} for {@code a bᵀ}; around other
 * products they put {@code low} on the operands and {@code high} on the result.
 */
enum Arithmetic {
  /** Any precision, on any device. */
  PORTABLE(Sources.EXACT + Sources.MM),
  /** Float32 on a CPU. On processors that MKL is not tuned for, oneDNN multiplies faster. */
  ONE_DNN(Sources.EXACT + Sources.ONE_DNN),
  /** Large products in bfloat16; weights, statistics and the smallest products stay in float32. */
  BFLOAT16(Sources.BFLOAT16 + Sources.MM);

  private static final boolean HAS_ONE_DNN = tryOneDnn();

  private final String source;

  @SuppressWarnings("ImmutableEnumChecker") // A cache.
  private final Map<List<String>, Script> scripts = new ConcurrentHashMap<>();

  Arithmetic(String source) {
    this.source = source;
  }

  /** Returns the best way for weights such as this one. */
  static Arithmetic of(NDArray weight, boolean bfloat16) {
    if (bfloat16) {
      return BFLOAT16;
    }
    boolean fits = weight.getDataType() == DataType.FLOAT32 && !weight.getDevice().isGpu();
    return HAS_ONE_DNN && fits ? ONE_DNN : PORTABLE;
  }

  /** Returns these rules, compiled with this arithmetic. */
  Script compile(String... rules) {
    return scripts.computeIfAbsent(
        List.of(rules), key -> Script.of(source, String.join("\n", key)));
  }

  /** Not every build of libtorch has oneDNN. */
  private static boolean tryOneDnn() {
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      NDArray square = manager.ones(new Shape(256, 256));
      ONE_DNN.compile().run(manager, "product", square, square);
      return true;
    } catch (EngineException e) {
      return false;
    }
  }

  private static final class Sources {
    static final String EXACT =
        """
        def low(x: Tensor) -> Tensor:
          return x

        def high(x: Tensor) -> Tensor:
          return x
        """;
    static final String BFLOAT16 =
        """
        def low(x: Tensor) -> Tensor:
          return torch.to(x, 15)

        def high(x: Tensor) -> Tensor:
          return torch.to(x, 6)
        """;
    static final String MM =
        """
        def product(a: Tensor, b: Tensor) -> Tensor:
          return high(torch.mm(low(a), low(b).t()))
        """;
    static final String ONE_DNN =
        """
        def product(a: Tensor, b: Tensor) -> Tensor:
          if a.numel() * b.size(0) < 2000000:
            return torch.mm(a, b.t())
          none = annotate(List[Optional[number]], [])
          return ops.mkldnn._linear_pointwise(a, b, None, "none", none, "")
        """;

    private Sources() {}
  }
}
