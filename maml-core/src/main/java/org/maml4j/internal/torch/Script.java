package org.maml4j.internal.torch;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.engine.PtNDManager;
import ai.djl.pytorch.engine.PtSymbolBlock;
import ai.djl.pytorch.jni.IValue;
import ai.djl.pytorch.jni.IValueUtils;
import ai.djl.pytorch.jni.JniUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * TorchScript functions, callable on DJL's tensors from any thread. They reach what DJL does not
 * wrap: {@code torch.autograd.grad}, and every ATen operator as {@code torch.NAME}.
 *
 * <p>Arguments are tensors, collections of tensors, numbers, booleans and {@code long[]}. A
 * function returns a tensor, or a tuple or list of them, and the manager given to the call owns the
 * result.
 */
public final class Script {
  /** Versions of the archive. Under an earlier one, some operators have their earlier meaning. */
  private static final int FIRST_VERSION = 3;

  private static final int TRACED_VERSION = 10;

  private final String source;
  private final int version;
  private volatile @Nullable PtSymbolBlock module;

  private Script(String source, int version) {
    this.source = source;
    this.version = version;
  }

  /** Declares functions, indented by two spaces. They are compiled at the first call. */
  public static Script of(String... sources) {
    return new Script(String.join("\n", sources), FIRST_VERSION);
  }

  /** Takes functions that call the operators as PyTorch 2 declares them. */
  public static Script traced(String source) {
    return new Script(source, TRACED_VERSION);
  }

  /** Calls a function with autograd recording. */
  public NDList call(NDManager owner, String function, Object... arguments) {
    return invoke(true, owner, function, arguments);
  }

  /** Calls a function in inference mode, which is faster but whose results autograd cannot use. */
  public NDList run(NDManager owner, String function, Object... arguments) {
    return invoke(false, owner, function, arguments);
  }

  private NDList invoke(boolean record, NDManager owner, String function, Object[] arguments) {
    PtSymbolBlock block = module();
    // The optimizer would rewrite a function after a few calls, and so change its rounding.
    JniUtils.setGraphExecutorOptimize(false);
    List<IValue> values = new ArrayList<>(arguments.length);
    try {
      for (Object argument : arguments) {
        values.add(convert(argument));
      }
      IValue[] inputs = values.toArray(IValue[]::new);
      try (IValue result =
          record
              ? RecordedCall.invoke(block, function, inputs)
              : IValueUtils.runMethod(block, function, inputs)) {
        return result.toNDList((PtNDManager) owner);
      }
    } finally {
      values.forEach(IValue::close);
    }
  }

  private static IValue convert(Object argument) {
    if (argument instanceof NDArray tensor) {
      return IValue.from((PtNDArray) tensor);
    } else if (argument instanceof Collection<?> tensors) {
      return IValue.listFrom(tensors.stream().map(PtNDArray.class::cast).toArray(PtNDArray[]::new));
    } else if (argument instanceof Double real) {
      return IValue.from(real.doubleValue());
    } else if (argument instanceof Boolean flag) {
      return IValue.from(flag.booleanValue());
    } else if (argument instanceof long[] integers) {
      return IValue.listFrom(integers);
    } else if (argument instanceof Integer || argument instanceof Long) {
      return IValue.from(((Number) argument).longValue());
    }
    throw new IllegalArgumentException("TorchScript cannot take a " + argument.getClass());
  }

  private PtSymbolBlock module() {
    PtSymbolBlock loaded = module;
    return loaded != null ? loaded : compile();
  }

  private synchronized PtSymbolBlock compile() {
    if (module == null) {
      // The module holds no tensors and lives as long as its class, so this manager stays open.
      PtNDManager manager = (PtNDManager) Torch.newManager(Device.cpu());
      try {
        module =
            JniUtils.loadModule(
                manager, new ByteArrayInputStream(ScriptArchive.of(source, version)), false, false);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return module;
  }
}
