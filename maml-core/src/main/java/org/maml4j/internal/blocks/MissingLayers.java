package org.maml4j.internal.blocks;

import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import ai.djl.nn.Block;
import ai.djl.nn.Parameter;
import ai.djl.nn.convolutional.Deconvolution;
import ai.djl.nn.core.Embedding;
import ai.djl.nn.core.Prelu;
import ai.djl.training.initializer.ConstantInitializer;
import ai.djl.training.initializer.XavierInitializer;
import java.util.List;
import org.maml4j.internal.torch.DjlMember;
import org.maml4j.internal.torch.Script;

/** Layers that DJL declares, but that its PyTorch engine cannot run or differentiate twice. */
final class MissingLayers {
  private static final float PYTORCH_SLOPE = 0.25f;
  private static final Script SCRIPT =
      Script.of(
          """
          def prelu(x: Tensor, slope: Tensor) -> Tensor:
            return torch.prelu(x, slope)

          def embed(x: Tensor, table: Tensor) -> Tensor:
            return torch.embedding(table, x)

          def transposed(x: Tensor, w: List[Tensor], stride: List[int], padding: List[int],
                         dilation: List[int], extra: List[int], groups: int) -> Tensor:
            # DJL keeps [filter, channel of its group, ...], and libtorch the reverse.
            kernel = w[0].unflatten(0, [groups, -1]).transpose(1, 2).flatten(0, 1)
            bias = w[1] if len(w) > 1 else None
            return torch.convolution(x, kernel, bias, stride, padding, dilation, True, extra, groups)
          """);

  private MissingLayers() {}

  static boolean includes(Block block) {
    return BlockClasses.computesAs(Prelu.class, block)
        || BlockClasses.computesAs(Deconvolution.class, block)
        || (BlockClasses.computesAs(Embedding.class, block) && isSparse(block));
  }

  static boolean isSparse(Block block) {
    return block instanceof Embedding
        && DjlMember.EMBEDDING_FORMAT.<SparseFormat>read(block) != SparseFormat.DENSE;
  }

  /** Replaces the default initializer of a PReLU's slope, which fails on a single number. */
  static void prepare(Block block) {
    if (block instanceof Prelu) {
      block.setInitializer(
          new ConstantInitializer(PYTORCH_SLOPE),
          (Parameter slope) -> slope.getInitializer() instanceof XavierInitializer);
    }
  }

  static Stage stage(Block block, BlockWeights inventory) {
    List<String> names =
        block.getDirectParameters().values().stream().map(inventory::name).toList();
    if (block instanceof Deconvolution) {
      return transposed(block, names);
    }
    String function = block instanceof Prelu ? "prelu" : "embed";
    return (pass, inputs) ->
        SCRIPT.call(pass.manager(), function, inputs.head(), pass.parameters().get(names.get(0)));
  }

  private static Stage transposed(Block block, List<String> names) {
    long[] stride = DjlMember.TRANSPOSED_STRIDE.<Shape>read(block).getShape();
    long[] padding = DjlMember.TRANSPOSED_PADDING.<Shape>read(block).getShape();
    long[] dilation = DjlMember.TRANSPOSED_DILATION.<Shape>read(block).getShape();
    long[] extra = DjlMember.TRANSPOSED_OUT_PADDING.<Shape>read(block).getShape();
    int groups = DjlMember.TRANSPOSED_GROUPS.read(block);
    return (pass, inputs) ->
        SCRIPT.call(
            pass.manager(),
            "transposed",
            inputs.singletonOrThrow(),
            pass.parameters().select(names).tensors(),
            stride,
            padding,
            dilation,
            extra,
            groups);
  }
}
