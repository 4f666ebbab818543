package org.maml4j.internal.torch;

import ai.djl.pytorch.engine.PtSymbolBlock;
import ai.djl.pytorch.jni.IValue;
import ai.djl.pytorch.jni.JniUtils;
import java.lang.reflect.Constructor;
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
  private static final Object LIBRARY = DjlMember.NATIVE_LIBRARY.read(null);
  private static final Method RUN = (Method) DjlMember.RUN_METHOD.find();
  private static final Constructor<?> WRAP = (Constructor<?>) DjlMember.VALUE_OF_HANDLE.find();

  private RecordedCall() {}

  static IValue invoke(PtSymbolBlock module, String method, IValue[] arguments) {
    OwnedMemory.enforce();
    long[] handles = Arrays.stream(arguments).mapToLong(IValue::getHandle).toArray();
    boolean recording = JniUtils.isGradMode();
    JniUtils.setGradMode(true);
    try {
      return (IValue)
          WRAP.newInstance(RUN.invoke(LIBRARY, module.getHandle(), method, handles, true, false));
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new OtherDjlError(e);
    } finally {
      JniUtils.setGradMode(recording);
    }
  }
}
