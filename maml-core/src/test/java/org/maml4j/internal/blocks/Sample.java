package org.maml4j.internal.blocks;

import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Block;
import ai.djl.nn.Blocks;
import ai.djl.nn.ParallelBlock;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.convolutional.Conv1d;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.nn.norm.Dropout;
import ai.djl.nn.pooling.Pool;
import ai.djl.nn.recurrent.GRU;
import ai.djl.nn.recurrent.LSTM;
import ai.djl.nn.recurrent.RNN;
import ai.djl.nn.transformer.TransformerEncoderBlock;
import java.util.List;
import java.util.SplittableRandom;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;

/** Small 3-way blocks for sequences of three steps with four channels. */
enum Sample {
  BATCH_NORM,
  DROPOUT,
  FROZEN,
  SHARED,
  RESIDUAL,
  LSTM_LAYERS,
  LSTM_DROPOUT,
  BIDIRECTIONAL_GRU,
  RNN_WITH_STATE,
  TRANSFORMER,
  CUSTOM_NORM,
  CUSTOM_DROPOUT,
  CUSTOM_BOTH;

  static final Shape INPUT = new Shape(3, 4);

  Block block() {
    return switch (this) {
      case BATCH_NORM ->
          classifier(
              Conv1d.builder().setFilters(4).setKernelShape(new Shape(2)).build(),
              BatchNorm.builder().optEpsilon(0.1f).build(),
              tanh(),
              BatchNorm.builder().optAxis(2).optCenter(false).build(),
              Pool.globalAvgPool1dBlock());
      case DROPOUT -> classifier(linear(4), dropout(), tanh(), dropout());
      case FROZEN -> {
        Block frozen = linear(4);
        frozen.freezeParameters(true);
        yield classifier(linear(4), tanh(), frozen, tanh());
      }
      case SHARED -> {
        Block shared = new SequentialBlock().addAll(linear(4), norm(), tanh());
        yield classifier(shared, shared);
      }
      case RESIDUAL ->
          classifier(
              linear(4),
              new ParallelBlock(
                  outputs -> new NDList(outputs.get(0).head().add(outputs.get(1).head())),
                  List.of(
                      new SequentialBlock().addAll(linear(4), norm(), tanh()),
                      Blocks.identityBlock())));
      case LSTM_LAYERS -> classifier(lstm(0));
      case LSTM_DROPOUT -> classifier(lstm(0.4f));
      case BIDIRECTIONAL_GRU ->
          classifier(
              GRU.builder()
                  .setStateSize(2)
                  .setNumLayers(2)
                  .optBidirectional(true)
                  .optHasBiases(false)
                  .build());
      case RNN_WITH_STATE ->
          classifier(
              new SequentialBlock()
                  .add(
                      RNN.builder()
                          .setActivation(RNN.Activation.TANH)
                          .setStateSize(2)
                          .setNumLayers(2)
                          .optReturnState(true)
                          .build())
                  .add(outputs -> new NDList(outputs.get(1).swapAxes(0, 1))));
      case TRANSFORMER -> classifier(new TransformerEncoderBlock(4, 2, 3, 0, Activation::tanh));
      case CUSTOM_BOTH -> classifier(new Custom(linear(4), norm(), dropout(), tanh()));
      case CUSTOM_NORM -> classifier(new Custom(linear(4), norm(), tanh()));
      case CUSTOM_DROPOUT -> classifier(new Custom(linear(4), dropout(), tanh()));
    };
  }

  Network network() {
    return Network.of(block(), INPUT);
  }

  static Block classifier(Block... body) {
    return new SequentialBlock().addAll(body).addAll(Blocks.batchFlattenBlock(), linear(3));
  }

  static Block linear(int units) {
    return Linear.builder().setUnits(units).build();
  }

  static Block norm() {
    return BatchNorm.builder().build();
  }

  static Block dropout() {
    return Dropout.builder().optRate(0.3f).build();
  }

  static Block tanh() {
    return Activation.tanhBlock();
  }

  static Block lstm(float dropout) {
    return LSTM.builder().setStateSize(3).setNumLayers(2).optDropRate(dropout).build();
  }

  static Task task(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return Task.of(
        uniform(new Shape(6).addAll(INPUT), random),
        PlainArray.of(new long[] {0, 1, 2, 2, 1, 0}, 6),
        uniform(new Shape(3).addAll(INPUT), random),
        PlainArray.of(new long[] {1, 2, 0}, 3));
  }

  static PlainArray uniform(Shape shape, SplittableRandom random) {
    return PlainArray.of(random.doubles(shape.size(), -1, 1).toArray(), shape.getShape());
  }
}
