package org.maml4j.internal.episodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.Wrapper;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.layers.Initializer;
import org.maml4j.layers.Layers;

class FrozenBodyTest {
  private static final Shape INPUT = new Shape(1, 4, 4);
  private static final Network LAYERS =
      Layers.network(
          INPUT,
          List.of(Layers.conv("conv", 1, 3, 3), Layers.batchNorm("norm", 3), Layers.flatten()),
          Layers.dense("head", 48, 2));
  private static final PlainArray IMAGES =
      Initializer.uniform(0, 1).draw(new Shape(6).addAll(INPUT), 0, "images");

  /** Counts the passes through the body. */
  private record Counting(Network network, AtomicInteger passes) implements Wrapper {
    @Override
    public NDArray body(Parameters parameters, NDArray x, Context context) {
      passes.incrementAndGet();
      return network.body(parameters, x, context);
    }
  }

  private final AtomicInteger passes = new AtomicInteger();
  private final Network counted = new Counting(LAYERS.freeze("conv.*", "norm.*"), passes);

  private static double[] features(Network network, long seed, int... rows) {
    try (NDManager scope = Torch.newManager(Device.cpu())) {
      Map<String, PlainArray> values = network.init(seed);
      List<NDArray> weights =
          values.values().stream().map(v -> Tensors.upload(scope, v, DataType.FLOAT32)).toList();
      NDArray x = Tensors.upload(scope, IMAGES.rows(rows), DataType.FLOAT32);
      return PlainArray.of(
              network.body(Parameters.of(values.keySet(), weights), x, Context.testing()))
          .toDoubles();
    }
  }

  @Test
  void anImageGoesThroughOnceWhateverItsBatch() {
    Network fixed = new FixedStatistics(counted, true);
    Network remembering = FrozenBody.ifFrozen(fixed, INPUT);
    double[] expected = features(fixed, 0, 4, 0, 2);
    features(remembering, 0, 0, 1, 2);
    features(remembering, 0, 3, 4, 5);
    int before = passes.get();
    double[] found = features(remembering, 0, 4, 0, 2);
    assertThat(passes).hasValue(before);
    assertThat(found).containsExactly(expected, within(1e-6));
    assertThat(features(FrozenBody.ifFrozen(fixed, INPUT), 0, 4, 0, 2)).isEqualTo(found);
    assertThat(features(remembering, 1, 4, 0, 2))
        .containsExactly(features(fixed, 1, 4, 0, 2), within(1e-6));
  }

  @Test
  void underBatchStatisticsOnlyTheSameBatchIsRemembered() {
    Network remembering = FrozenBody.ifFrozen(counted, INPUT);
    features(remembering, 0, 0, 1, 2);
    assertThat(features(remembering, 0, 0, 1)).isEqualTo(features(counted, 0, 0, 1));
    int before = passes.get();
    features(remembering, 0, 0, 1, 2);
    assertThat(passes).hasValue(before);
  }

  @Test
  void aBodyThatCanChangeIsLeftAlone() {
    Network partly = LAYERS.freeze("conv.*");
    assertThat(FrozenBody.ifFrozen(partly, INPUT)).isSameAs(partly);
  }
}
