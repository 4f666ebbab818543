package org.maml4j.internal.blocks;

import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Block;
import ai.djl.nn.Blocks;
import ai.djl.nn.LambdaBlock;
import ai.djl.nn.ParameterList;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.core.Linear;
import ai.djl.nn.pooling.Pool;
import java.util.List;
import java.util.Optional;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.LeakyRelu;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.torch.DjlMember;
import org.maml4j.layers.Initializer;

/** Says which of DJL's blocks compute exactly what a built-in layer does. */
final class KnownBlocks {
  private static final Shape ONE = new Shape(1, 1);
  private static final Shape TWO = new Shape(2, 2);

  /** The weights come from the blocks. */
  private static final Initializer UNUSED = Initializer.constant(0);

  private KnownBlocks() {}

  /** Returns the layer of a block without children, given an example's shape. */
  static Optional<Operation> layer(Block block, BlockWeights inventory, Shape example) {
    ParameterList own = block.getDirectParameters();
    if (BlockClasses.computesAs(LambdaBlock.class, block)) {
      return function(block, example.dimension() == 3);
    } else if (!own.contains("weight")) {
      return Optional.empty();
    }
    String name = inventory.name(own.get("weight")).replaceFirst("\\.weight$", "");
    Shape shape = own.get("weight").getArray().getShape();
    boolean biased = own.contains("bias");
    Operation layer = null;
    if (BlockClasses.computesAs(Linear.class, block) && biased && example.dimension() == 1) {
      layer = new Dense(name, (int) shape.tail(), (int) shape.head(), UNUSED);
    } else if (BlockClasses.computesAs(Conv2d.class, block)
        && example.dimension() == 3
        && isPlain((Conv2d) block)) {
      int stride = (int) ((Conv2d) block).getStride().head();
      layer =
          new Convolution(
              name,
              (int) shape.get(1),
              (int) shape.head(),
              (int) shape.tail(),
              stride,
              biased,
              UNUSED);
    }
    List<String> names = own.values().stream().map(inventory::name).toList();
    return Optional.ofNullable(layer)
        .filter(
            known ->
                known.parameters().stream()
                    .map(Operation.Declaration::name)
                    .toList()
                    .equals(names));
  }

  /** Returns the layer of a norm that takes its statistics from the context. */
  static Optional<Operation> layer(BatchNormStage norm, Shape example) {
    boolean known =
        norm.stored().isEmpty()
            && norm.axis() == 1
            && norm.epsilon() > 0
            && example.dimension() > 0
            && norm.scale().equals(norm.name() + ".weight")
            && norm.shift().equals(norm.name() + ".bias");
    return known
        ? Optional.of(new Norm(norm.name(), (int) example.head(), norm.epsilon(), UNUSED))
        : Optional.empty();
  }

  private static boolean isPlain(Conv2d conv) {
    long size = conv.getKernelShape().head();
    long stride = conv.getStride().head();
    return size % 2 == 1
        && conv.getKernelShape().equals(new Shape(size, size))
        && conv.getStride().equals(new Shape(stride, stride))
        && conv.getPadding().equals(new Shape(size / 2, size / 2))
        && conv.getDilation().equals(ONE)
        && conv.getGroups() == 1;
  }

  /**
   * A name or a trial proves nothing of a lambda, so it must be DJL's own, with the same arguments.
   */
  private static Optional<Operation> function(Block block, boolean image) {
    List<Object> code = code(block);
    if (code.equals(code(Activation.reluBlock()))) {
      return Optional.of(Fixed.RELU);
    } else if (code.equals(code(Blocks.batchFlattenBlock()))) {
      return Optional.of(Fixed.FLATTEN);
    } else if (image && code.equals(code(Pool.maxPool2dBlock(TWO, TWO)))) {
      return Optional.of(Fixed.MAX_POOL);
    } else if (image && code.equals(code(Pool.globalAvgPool2dBlock()))) {
      return Optional.of(Fixed.SPATIAL_MEAN);
    } else if (code.get(code.size() - 1) instanceof Float slope
        && slope >= 0
        && slope < 1
        && code.equals(code(Activation.leakyReluBlock(slope)))) {
      return Optional.of(new LeakyRelu(slope));
    }
    return Optional.empty();
  }

  private static List<Object> code(Block block) {
    return BlockClasses.closure(DjlMember.BLOCK_FUNCTION.read(block));
  }
}
