package org.maml4j.internal.torch;

import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import ai.djl.nn.LambdaBlock;
import ai.djl.nn.ParallelBlock;
import ai.djl.nn.convolutional.Deconvolution;
import ai.djl.nn.core.Embedding;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.nn.norm.Dropout;
import ai.djl.nn.recurrent.RNN;
import ai.djl.nn.recurrent.RecurrentBlock;
import ai.djl.pytorch.engine.PtGradientCollector;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.IValue;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.OtherDjlError;

/** Every private member of DJL that maml4j reaches. Any version of DJL may change them. */
@SuppressWarnings("ImmutableEnumChecker") // The lookups hold no state.
public enum DjlMember {
  NATIVE_LIBRARY(() -> field(library(), "LIB", library())),
  RUN_METHOD(
      () ->
          library()
              .getDeclaredMethod(
                  "moduleRunMethod",
                  long.class,
                  String.class,
                  long[].class,
                  boolean.class,
                  boolean.class)),
  VALUE_OF_HANDLE(() -> IValue.class.getDeclaredConstructor(long.class)),
  ARRAY_BUFFER(() -> field(PtNDArray.class, "dataRef", ByteBuffer.class)),
  SCOPE_MEMBERS(() -> field(NDScope.class, "resources", IdentityHashMap.class)),
  SCOPE_STACK(() -> field(NDScope.class, "SCOPE_STACK", ThreadLocal.class)),
  COLLECTING(() -> field(PtGradientCollector.class, "isCollecting", AtomicBoolean.class)),
  BLOCK_FUNCTION(() -> field(LambdaBlock.class, "lambda", Function.class)),
  PARALLEL_JOIN(() -> field(ParallelBlock.class, "function", Function.class)),
  DROPOUT_RATE(() -> field(Dropout.class, "rate", float.class)),
  NORM_AXIS(() -> field(BatchNorm.class, "axis", int.class)),
  NORM_EPSILON(() -> field(BatchNorm.class, "epsilon", float.class)),
  NORM_SCALES(() -> field(BatchNorm.class, "scale", boolean.class)),
  NORM_CENTERS(() -> field(BatchNorm.class, "center", boolean.class)),
  EMBEDDING_FORMAT(() -> field(Embedding.class, "sparseFormat", SparseFormat.class)),
  TRANSPOSED_STRIDE(() -> field(Deconvolution.class, "stride", Shape.class)),
  TRANSPOSED_PADDING(() -> field(Deconvolution.class, "padding", Shape.class)),
  TRANSPOSED_OUT_PADDING(() -> field(Deconvolution.class, "outPadding", Shape.class)),
  TRANSPOSED_DILATION(() -> field(Deconvolution.class, "dilation", Shape.class)),
  TRANSPOSED_GROUPS(() -> field(Deconvolution.class, "groups", int.class)),
  RECURRENT_LAYERS(() -> field(RecurrentBlock.class, "numLayers", int.class)),
  RECURRENT_DROPOUT(() -> field(RecurrentBlock.class, "dropRate", float.class)),
  RECURRENT_BATCH_FIRST(() -> field(RecurrentBlock.class, "batchFirst", boolean.class)),
  RECURRENT_RETURNS_STATE(() -> field(RecurrentBlock.class, "returnState", boolean.class)),
  RECURRENT_BIDIRECTIONAL(() -> field(RecurrentBlock.class, "bidirectional", boolean.class)),
  RECURRENT_BIASES(() -> field(RecurrentBlock.class, "hasBiases", boolean.class)),
  RNN_ACTIVATION(() -> field(RNN.class, "activation", RNN.Activation.class));

  private interface Lookup {
    AccessibleObject find() throws ReflectiveOperationException;
  }

  private interface Access<T> {
    T of(AccessibleObject member) throws ReflectiveOperationException;
  }

  private final Lookup lookup;

  DjlMember(Lookup lookup) {
    this.lookup = lookup;
  }

  /** Returns the field, method or constructor, made accessible. */
  AccessibleObject find() {
    return access(member -> member);
  }

  /** Reads a field of an object, or a static one. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // As the table declares it.
  public <T> T read(@Nullable Object owner) {
    return (T) access(member -> ((Field) member).get(owner));
  }

  /** Sets a field, and returns what it held. */
  public Object replace(Object owner, Object value) {
    return access(
        member -> {
          Object previous = ((Field) member).get(owner);
          ((Field) member).set(owner, value);
          return previous;
        });
  }

  /** Returns a field's handle, for code that runs for every tensor. */
  VarHandle handle() {
    Field field = (Field) find();
    return access(
        member ->
            MethodHandles.privateLookupIn(field.getDeclaringClass(), MethodHandles.lookup())
                .unreflectVarHandle(field));
  }

  private <T> T access(Access<T> access) {
    try {
      AccessibleObject member = lookup.find();
      member.setAccessible(true);
      return access.of(member);
    } catch (ReflectiveOperationException e) {
      throw new OtherDjlError(e);
    }
  }

  private static Class<?> library() throws ClassNotFoundException {
    return Class.forName("ai.djl.pytorch.jni.PyTorchLibrary");
  }

  private static Field field(Class<?> owner, String name, Class<?> type)
      throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    if (field.getType() != type) {
      throw new NoSuchFieldException(field + " is not of " + type);
    }
    return field;
  }
}
