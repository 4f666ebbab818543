package org.maml4j.internal.episodes;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.layers.BatchNorm;
import org.maml4j.internal.layers.NormRule;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.tape.Recorder;
import org.maml4j.internal.tape.Tape;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;

/**
 * A network's body at its meta-parameters. Its norms have constant statistics, so an image's
 * features do not depend on the rest of its batch.
 */
public final class Encoder implements AutoCloseable {
  private final Body body;
  private final DataType precision;
  private final @Nullable PassEngine engine;
  private final Weights weights;
  private final NDManager manager;
  private final Parameters state;
  private RunningStatistics statistics;
  private Parameters moments;
  private boolean informed;

  /**
   * Takes from an algorithm's state what the body uses.
   *
   * @param kept the statistics that the state holds
   * @param engine runs the layers that it takes
   */
  public Encoder(
      Body body,
      Map<String, PlainArray> stored,
      RunningStatistics kept,
      DataType precision,
      Device device,
      @Nullable PassEngine engine) {
    Map<String, PlainArray> fresh = new LinkedHashMap<>(body.init(0));
    Map<String, PlainArray> blank = kept.init(fresh, Map.of());
    fresh.putAll(blank);
    Map<String, PlainArray> used = new LinkedHashMap<>(stored);
    used.keySet().retainAll(fresh.keySet());
    this.body = body;
    this.precision = precision;
    this.engine = engine;
    this.weights = new Weights(fresh, body.frozen(), precision, device);
    try {
      weights.load(used);
    } catch (RuntimeException e) {
      weights.close();
      throw e;
    }
    manager = Torch.newManager(device);
    state = weights.view(manager);
    statistics = kept;
    moments = state;
    informed = body.norms().isEmpty() || FixedStatistics.areUsedBy(body) || !holds(used, blank);
  }

  private static boolean holds(Map<String, PlainArray> state, Map<String, PlainArray> values) {
    return state.entrySet().stream()
        .filter(each -> values.containsKey(each.getKey()))
        .allMatch(
            each ->
                Arrays.equals(
                    each.getValue().toDoubles(),
                    Objects.requireNonNull(values.get(each.getKey())).toDoubles()));
  }

  /** Measures statistics on some images, unless training has left some or the body needs none. */
  public void calibrate(Supplier<PlainArray> sample) {
    if (!informed) {
      statistics = new RunningStatistics(body.norms(), 0);
      RunningStatistics.Recording seen = statistics.new Recording(manager);
      run(sample.get(), BatchNorm.BY_BATCH.observed(seen));
      moments = seen.means();
      informed = true;
    }
  }

  /** Returns {@code [image, feature]}. */
  public PlainArray features(PlainArray images) {
    return run(images, statistics.in(moments));
  }

  private PlainArray run(PlainArray images, NormRule rule) {
    try (NDManager scope = manager.newSubManager()) {
      Parameters constant =
          Parameters.of(state.names(), Autograd.constants(scope, state.tensors()));
      NDArray x = Tensors.upload(scope, images, precision);
      Context context = new Recorder().over(Context.testing().with(rule));
      return PlainArray.of(Tape.using(engine, () -> body.body(constant, x, context)));
    }
  }

  @Override
  public void close() {
    manager.close();
    weights.close();
  }
}
