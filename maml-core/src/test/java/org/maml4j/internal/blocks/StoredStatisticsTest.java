package org.maml4j.internal.blocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.internal.blocks.BlockTable.frozenNorm;
import static org.maml4j.internal.blocks.BlockTable.stored;
import static org.maml4j.internal.blocks.Sample.norm;

import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Block;
import ai.djl.nn.Parameter;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.training.initializer.Initializer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.maml4j.Learner;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.PlainArray;

/** Norms with a stored mean of 0.5 and variance of 2, on the inputs 1, 2 and 3. */
class StoredStatisticsTest {
  private static final Shape ONE = new Shape(1);
  private static final PlainArray X = PlainArray.of(new double[] {1, 2, 3}, 3, 1);
  private static final double BY_STORED = (1 - 0.5) / Math.sqrt(2 + 1e-5);
  private static final double BY_BATCH = (1 - 2) / Math.sqrt(2.0 / 3 + 1e-5);

  private static Network network(Block... body) {
    Block head = Linear.builder().setUnits(1).build();
    head.setInitializer(Initializer.ONES, Parameter.Type.WEIGHT);
    return Network.of(new SequentialBlock().addAll(body), head, ONE);
  }

  private static void assertNormalizes(Network network, double first, String... warned) {
    try (Maml maml = Maml.of(network, 0.1);
        Learner training = maml.clone();
        Learner testing = maml.cloneForTesting()) {
      assertThat((double) training.forward(X).toFloatArray()[0]).isCloseTo(first, within(1e-4));
      assertThat((double) testing.forward(X).toFloatArray()[0]).isCloseTo(first, within(1e-4));
    }
    List<String> warnings = network.warnings().stream().filter(w -> w.contains("stored")).toList();
    if (warned.length == 0) {
      assertThat(warnings).isEmpty();
    } else {
      assertThat(warnings).singleElement().asString().contains(warned);
    }
  }

  @Test
  void aFrozenNormKeepsThem() {
    assertNormalizes(network(frozenNorm()), BY_STORED);
    assertNormalizes(network(new Custom(frozenNorm())), BY_STORED);
  }

  @Test
  void soDoesOneThatTheNetworkFreezes() {
    Network network = network(stored(norm()));

    assertNormalizes(network.freeze("body.*"), BY_STORED);
    assertNormalizes(network(new Custom(stored(norm()))).freeze("body.*"), BY_STORED);
    assertThat(network.freeze("body.*").init(3)).isEqualTo(network.init(3));
  }

  @Test
  void aNormThatLearnsMeasuresItsOwnAndSaysSo() {
    assertNormalizes(network(stored(norm())), BY_BATCH, "body.0 (BatchNorm)", "not frozen");
    assertNormalizes(network(stored(norm())).freeze("body.0.bias"), BY_BATCH, "not frozen");
  }

  @Test
  void aFrozenNormThatHasSeenNothingUsesTheBatchs() {
    assertNormalizes(network(norm()).freeze("body.*"), BY_BATCH);
  }

  @Test
  void aNormWithNothingToLearnIsFrozenWithItsNeighbours() {
    Block identity = Sample.linear(1);
    identity.setInitializer(Initializer.ONES, Parameter.Type.WEIGHT);
    Network network =
        network(identity, stored(BatchNorm.builder().optScale(false).optCenter(false).build()));

    assertNormalizes(network, BY_BATCH, "not frozen");
    assertNormalizes(network.freeze("body.*"), BY_STORED);
  }

  @Test
  void whatACustomBlocksOneFlagCostsIsSaid() {
    assertNormalizes(network(new Custom(frozenNorm(), norm())), BY_BATCH, "frozen body.0.my_layer");
    assertNormalizes(network(new Custom(frozenNorm(), Sample.dropout())), BY_STORED, "dropout off");
  }

  @Test
  void theyHoldUnderInductiveNormToo() {
    try (Maml maml = Maml.of(network(new Custom(frozenNorm())), 0.1);
        Learner learner = maml.cloneForTesting()) {
      assertThat((double) learner.forward(X.rows(0), X).toFloatArray()[0])
          .isCloseTo(BY_STORED, within(1e-4));
    }
  }
}
