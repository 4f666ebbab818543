package org.maml4j.internal.blocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Block;
import ai.djl.nn.Blocks;
import ai.djl.nn.LambdaBlock;
import ai.djl.nn.ParallelBlock;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.nn.norm.Dropout;
import ai.djl.nn.pooling.Pool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.Learner;
import org.maml4j.Losses;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.internal.layers.LayerCall;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.simd.KernelEngine;
import org.maml4j.internal.tape.Tape;
import org.maml4j.internal.tape.TapeTrial;
import org.maml4j.kernels.internal.ScalarKernels;

class BlocksOnTapeTest {
  private static final Shape IMAGE = new Shape(2, 6, 6);
  private static final Shape TWO = new Shape(2, 2);

  private static Block conv(int size, int padding) {
    return Conv2d.builder()
        .setFilters(2)
        .setKernelShape(new Shape(size, size))
        .optPadding(new Shape(padding, padding))
        .build();
  }

  private static Block around(Block middle) {
    return new SequentialBlock()
        .add(conv(3, 1))
        .add(BatchNorm.builder().build())
        .add(middle)
        .add(conv(1, 0))
        .add(Blocks.batchFlattenBlock())
        .add(Linear.builder().setUnits(3).build());
  }

  static Stream<Arguments> blocks() {
    Block shared = conv(3, 1);
    return Stream.of(
        Arguments.of("relu", Activation.reluBlock(), 1),
        Arguments.of("leaky", Activation.leakyReluBlock(0.2f), 1),
        Arguments.of("pool", Pool.maxPool2dBlock(TWO, TWO), 1),
        Arguments.of("pool by default stride", Pool.maxPool2dBlock(TWO), 1),
        Arguments.of("dropout", Dropout.builder().optRate(0.3f).build(), 1),
        Arguments.of(
            "nested", new SequentialBlock().add(conv(5, 2)).add(Activation.reluBlock()), 1),
        Arguments.of("overlapping pool", Pool.maxPool2dBlock(TWO, new Shape(1, 1)), 2),
        Arguments.of("unpadded", conv(3, 0), 2),
        Arguments.of("a false name", LambdaBlock.singleton(NDArray::tanh, "ReLU"), 2),
        Arguments.of("shared", new SequentialBlock().add(shared).add(shared), 4),
        Arguments.of(
            "residual",
            new ParallelBlock(
                both -> new NDList(both.get(0).head().add(both.get(1).head())),
                List.of(conv(3, 1), Blocks.identityBlock())),
            3));
  }

  private static double[] metaGradient(Network network, PassEngine engine) {
    Random random = new Random(0);
    float[] pixels = new float[4 * (int) IMAGE.size()];
    IntStream.range(0, pixels.length).forEach(i -> pixels[i] = random.nextFloat());
    PlainArray x = PlainArray.of(pixels, 4, 2, 6, 6);
    PlainArray y = PlainArray.of(new long[] {0, 1, 2, 0}, 4);
    return Tape.using(
        engine,
        () -> {
          try (Maml maml = Maml.of(network, 0.01);
              Learner learner = maml.clone()) {
            learner.adapt(Losses.crossEntropy(learner.forward(x), y));
            learner.adapt(Losses.crossEntropy(learner.forward(x), y));
            return learner
                .metaGradient(Losses.crossEntropy(learner.forward(x), y))
                .toPlain()
                .values()
                .stream()
                .flatMapToDouble(part -> Arrays.stream(part.toDoubles()))
                .toArray();
          }
        });
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("blocks")
  void knownBlocksRunOnTheKernelsInAsFewPiecesAsCanBe(String name, Block middle, int pieces) {
    Network network = Network.of(around(middle), IMAGE);
    KernelEngine kernels = new KernelEngine(new ScalarKernels());
    List<LayerCall> calls = new ArrayList<>();
    PassEngine counting =
        new PassEngine() {
          @Override
          public boolean takes(LayerCall call) {
            return kernels.takes(call) && calls.add(call);
          }

          @Override
          public Forward forward(LayerCall call) {
            return kernels.forward(call);
          }
        };

    double[] expected = metaGradient(network, null);
    double largest = Arrays.stream(expected).map(Math::abs).max().orElseThrow();

    assertThat(metaGradient(network, counting)).containsExactly(expected, within(1e-4 * largest));
    assertThat(calls).hasSize(3 * pieces);
    assertThat(TapeTrial.of(network, IMAGE).pays()).isTrue();
  }
}
