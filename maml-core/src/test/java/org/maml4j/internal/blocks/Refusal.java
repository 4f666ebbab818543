package org.maml4j.internal.blocks;

import static org.maml4j.internal.blocks.BlockTable.CUBE;
import static org.maml4j.internal.blocks.BlockTable.LINE;
import static org.maml4j.internal.blocks.BlockTable.PLANE;
import static org.maml4j.internal.blocks.BlockTable.VECTOR;
import static org.maml4j.internal.blocks.BlockTable.bert;
import static org.maml4j.internal.blocks.BlockTable.transposed1d;

import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Block;
import ai.djl.nn.core.Prelu;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.nn.pooling.Pool;
import ai.djl.nn.transformer.BertPretrainingBlock;
import java.util.List;

/**
 * A block of {@code ai.djl.nn} that is refused, with the words that name the layer and the cause.
 */
record Refusal(String name, Shape input, Block block, String layer, String cause) {
  @Override
  public String toString() {
    return name;
  }

  static List<Refusal> all() {
    Shape two = new Shape(2, 2, 2);
    return List.of(
        new Refusal("lpPool3dBlock", CUBE, Pool.lpPool3dBlock(2, two), "lpPool3d", "lacks"),
        new Refusal(
            "globalLpPool3dBlock", CUBE, Pool.globalLpPool3dBlock(2), "globalLpPool3d", "lacks"),
        new Refusal(
            "lpPool1dBlock.padded",
            LINE,
            Pool.lpPool1dBlock(2, new Shape(2), new Shape(1), new Shape(1)),
            "lpPool1d",
            "padding is not supported"),
        new Refusal(
            "BatchNorm.last", PLANE, BatchNorm.builder().optAxis(-1).build(), "(BatchNorm)", "-1"),
        new Refusal(
            "Prelu.custom",
            LINE,
            new Custom(new Prelu()),
            "(Prelu)",
            "directly in a SequentialBlock"),
        new Refusal(
            "Conv1dTranspose.custom",
            LINE,
            new Custom(transposed1d()),
            "(Conv1dTranspose)",
            "directly in a SequentialBlock"),
        new Refusal("BertBlock.alone", VECTOR, bert().build(), "(BertBlock)", "more arrays"),
        new Refusal(
            "BertPretrainingBlock.alone",
            VECTOR,
            new BertPretrainingBlock(bert()),
            "(BertPretrainingBlock)",
            "more arrays"));
  }
}
