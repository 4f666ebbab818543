package org.maml4j.internal.torch;

import ai.djl.pytorch.engine.PtSymbolBlock;
import ai.djl.pytorch.jni.IValue;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.maml4j.internal.OtherDjlError;

/**
 * Runs a module's method with autograd left on. DJL's public way to do so takes only tensors, and
 * routes them by renaming them, which is unsafe for tensors that threads share. So this calls the
 * native method behind it.
 */
final class RecordedCall {
  private static final Object LIBRARY;
  private static final Method RUN;
  private static final Constructor<IValue> WRAP;

  static {
    try {
      Class<?> library = Class.forName("ai.djl.pytorch.jni.PyTorchLibrary");
      Field instance = library.getDeclaredField("LIB");
      Class<?>[] types = {long.class, String.class, long[].class, boolean.class, boolean.class};
      RUN = library.getDeclaredMethod("moduleRunMethod", types);
      WRAP = IValue.class.getDeclaredConstructor(long.class);
      AccessibleObject.setAccessible(new AccessibleObject[] {instance, RUN, WRAP}, true);
      LIBRARY = instance.get(null);
    } catch (ReflectiveOperationException e) {
      throw new OtherDjlError(e);
    }
  }

  private RecordedCall() {}

  static IValue invoke(PtSymbolBlock module, String method, IValue[] arguments) {
    Torch.recordGradients();
    long[] handles = Arrays.stream(arguments).mapToLong(IValue::getHandle).toArray();
    try {
      return WRAP.newInstance(
          RUN.invoke(LIBRARY, module.getHandle(), method, handles, true, false));
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new OtherDjlError(e);
    }
  }
}
