package org.maml4j.internal.blocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Block;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.maml4j.Examples;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.internal.torch.Torch;

class BlockSeedTest {
  private static Map<String, PlainArray> use(Sample sample) {
    try (Maml maml = Maml.of(sample.network(), 0.1)) {
      return Examples.metaGradient(maml, Sample.task(1), 1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FROZEN", "CUSTOM_DROPOUT"})
  void theHostsDrawsFollowItsSeedAndOurResultsDoNot(Sample sample) {
    List<Float> draws = new ArrayList<>();
    Set<Map<String, PlainArray>> results = new HashSet<>();
    try (NDManager host = Torch.newManager(Device.cpu())) {
      for (int seed : new int[] {7, 8, 7}) {
        host.getEngine().setRandomSeed(seed);
        results.add(use(sample));
        draws.add(host.randomUniform(0, 1, new Shape(1)).toFloatArray()[0]);
      }
      use(sample);
      draws.add(host.randomUniform(0, 1, new Shape(1)).toFloatArray()[0]);
    }

    assertThat(draws.get(0)).isEqualTo(draws.get(2)).isNotIn(draws.get(1), draws.get(3));
    assertThat(results).hasSize(1);
  }

  @Test
  void aSeedGivesTheInitialWeightsOfRelease010() {
    PlainArray weight = Network.of(Sample.linear(1), new Shape(3)).init(42).get("body.weight");

    assertThat(weight.toDoubles())
        .containsExactly(
            new double[] {-0.1283774971961975, -2.17226243019104, 1.4154244661331177},
            within(1e-7));
  }

  @Test
  void anInitializerThatIgnoresTheSeedIsNamed() {
    Block block = Sample.linear(2);
    block.setInitializer((manager, shape, type) -> manager.truncatedNormal(shape), "weight");

    assertThat(Network.of(block, new Shape(3)).warnings())
        .singleElement()
        .asString()
        .contains("body.weight does not follow the seed");
  }
}
