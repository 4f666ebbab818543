package org.maml4j.internal.blocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Block;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.pooling.Pool;
import ai.djl.nn.transformer.IdEmbedding;
import org.junit.jupiter.api.Test;
import org.maml4j.Adaptation;
import org.maml4j.Examples;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.PlainArray;

class BlockFailureTest {
  @Test
  void aLayerThatDoesNotFitIsNamedWithItsInput() {
    Block body =
        new SequentialBlock().addAll(Sample.linear(2), Pool.maxPool2dBlock(new Shape(2, 2)));

    assertThatThrownBy(() -> Network.of(Sample.classifier(body), Sample.INPUT))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("body.0.1 (maxPool2d)", "(2, 3, 2)", "the shape (3, 4)");
  }

  @Test
  void anUnknownTokenIsNotBlamedOnTheShape() {
    Block embedding = new IdEmbedding.Builder().setDictionarySize(5).setEmbeddingSize(2).build();
    try (Maml maml = Maml.of(Network.of(Sample.classifier(embedding), new Shape(1)), 0.1);
        Learner learner = maml.clone()) {
      assertThatThrownBy(() -> learner.forward(PlainArray.of(new long[] {0, 9}, 2, 1)))
          .isInstanceOf(InputException.class)
          .hasMessageContainingAll("body.0 (IdEmbedding)", "9")
          .hasMessageNotContaining("shape");
    }
  }

  @Test
  void aBlockThatMakesFloat32ArraysIsNamedInFloat64() {
    Network network = Network.of(Sample.classifier(new Custom(Sample.lstm(0))), Sample.INPUT);
    try (Maml maml = Examples.exact(network, Adaptation.of(0.1))) {
      assertThatThrownBy(() -> Examples.metaGradient(maml, Sample.task(1), 1))
          .isInstanceOf(InputException.class)
          .hasMessageContainingAll("body.0 (Custom)", "Use float32");
    }
  }

  @Test
  void aChildThatItsParentForgetsToInitialiseIsNamed() {
    SequentialBlock parent =
        new SequentialBlock() {
          @Override
          public void initializeChildBlocks(NDManager manager, DataType type, Shape... inputs) {}
        };

    assertThatThrownBy(() -> Network.of(parent.addAll(Sample.norm()), Sample.INPUT))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("body.0 (BatchNorm) was left uninitialised");
  }

  @Test
  void aPreluStartsAtPyTorchsSlope() {
    Network network = Network.of(Sample.classifier(Activation.preluBlock()), Sample.INPUT);
    try (Maml maml = Maml.of(network, 0.1); ) {
      assertThat(maml.weights().get("body.0.alpha").toDoubles()).containsExactly(0.25);
    }
  }
}
