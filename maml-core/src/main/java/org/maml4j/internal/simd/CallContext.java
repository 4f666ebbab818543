package org.maml4j.internal.simd;

import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.layers.BatchNorm;
import org.maml4j.internal.layers.LayerCall;
import org.maml4j.internal.layers.Masking;
import org.maml4j.internal.layers.NormSource;
import org.maml4j.internal.torch.Vectors;
import org.maml4j.kernels.internal.Kernels;

/** A call's norms and dropout, as the kernels ask for them. */
final class CallContext implements PassContext {
  private final LayerCall call;
  private final Map<String, float[]> given = new HashMap<>();

  CallContext(LayerCall call) {
    this.call = call;
    call.norms()
        .forEach(
            (name, source) -> {
              if (source.given() != null) {
                given.put(
                    name, Vectors.read(source.given(), bytes -> padded(bytes.asFloatBuffer())));
              }
            });
  }

  private static float[] padded(FloatBuffer moments) {
    int channels = moments.remaining() / 2;
    float[] padded = new float[2 * Kernels.pad(channels)];
    moments.get(padded, 0, channels).get(padded, Kernels.pad(channels), channels);
    return padded;
  }

  /** Returns how many leading examples give the statistics: none, if those are given. */
  int measured(int examples) {
    long rows = call.norms().values().stream().findFirst().map(NormSource::rows).orElse(0L);
    return !given.isEmpty() ? 0 : rows == 0 ? examples : (int) rows;
  }

  @Override
  public float @Nullable [] given(String norm) {
    return given.get(norm);
  }

  @Override
  public boolean observes() {
    return call.norms().values().stream().anyMatch(source -> source.observer() != null);
  }

  @Override
  public void observe(String norm, float[] moments) {
    BatchNorm.Observer observer = Objects.requireNonNull(call.norms().get(norm)).observer();
    Shape shape = call.weights().get(norm + ".weight").getShape();
    int padded = Kernels.pad((int) shape.size());
    NDManager owner = call.x().getManager();
    try (NDList both =
        new NDList(
            Vectors.of(owner, moments, shape),
            Vectors.of(owner, Arrays.copyOfRange(moments, padded, 2 * padded), shape))) {
      Objects.requireNonNull(observer).observe(norm, call.context().step(), both);
    }
  }

  @Override
  public Masking.@Nullable Mask mask(Masking layer, Shape batch) {
    return layer.mask(call.context(), batch);
  }
}
