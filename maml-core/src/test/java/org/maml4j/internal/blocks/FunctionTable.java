package org.maml4j.internal.blocks;

import static org.maml4j.internal.blocks.BlockTable.CUBE;
import static org.maml4j.internal.blocks.BlockTable.LINE;
import static org.maml4j.internal.blocks.BlockTable.Mark.NOT_IN_DJL;
import static org.maml4j.internal.blocks.BlockTable.PLANE;
import static org.maml4j.internal.blocks.BlockTable.row;
import static org.maml4j.internal.blocks.BlockTable.sequence;

import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.LambdaBlock;
import ai.djl.nn.pooling.Pool;
import java.util.Collections;
import java.util.List;
import org.maml4j.internal.blocks.BlockTable.Row;

/** The rows of {@link BlockTable} for activations and pools. */
final class FunctionTable {
  private FunctionTable() {}

  static List<Row> activations() {
    return List.of(
        row("reluBlock", LINE, Activation.reluBlock()),
        row(
            "relu6Block",
            LINE,
            sequence(
                LambdaBlock.singleton(x -> x.mul(16)),
                Activation.relu6Block(),
                LambdaBlock.singleton(x -> x.div(16)))),
        row("sigmoidBlock", LINE, Activation.sigmoidBlock()),
        row("tanhBlock", LINE, Activation.tanhBlock()),
        row("softPlusBlock", LINE, Activation.softPlusBlock()),
        row("softSignBlock", LINE, Activation.softSignBlock()),
        row("leakyReluBlock", LINE, Activation.leakyReluBlock(0.25f)),
        row("eluBlock", LINE, Activation.eluBlock(0.5f)),
        row("seluBlock", LINE, Activation.seluBlock()),
        row("geluBlock", LINE, Activation.geluBlock()),
        row("swishBlock", LINE, Activation.swishBlock(2)),
        row("mishBlock", LINE, Activation.mishBlock()),
        row("preluBlock", LINE, Activation.preluBlock(), NOT_IN_DJL).like("Prelu"));
  }

  static List<Row> pools() {
    return List.of(
        row("maxPool1dBlock", LINE, Pool.maxPool1dBlock(all(1, 2), all(1, 2))),
        row(
            "maxPool1dBlock.options",
            LINE,
            Pool.maxPool1dBlock(all(1, 3), all(1, 2), all(1, 1), true)),
        row("avgPool1dBlock", LINE, Pool.avgPool1dBlock(all(1, 2))),
        row(
            "avgPool1dBlock.options",
            LINE,
            Pool.avgPool1dBlock(all(1, 3), all(1, 2), all(1, 1), true, false)),
        row("globalMaxPool1dBlock", LINE, Pool.globalMaxPool1dBlock()),
        row("globalAvgPool1dBlock", LINE, Pool.globalAvgPool1dBlock()),
        row("lpPool1dBlock", LINE, Pool.lpPool1dBlock(2, all(1, 2), all(1, 2), all(1, 0), true)),
        row("globalLpPool1dBlock", LINE, Pool.globalLpPool1dBlock(2)),
        row("maxPool2dBlock", PLANE, Pool.maxPool2dBlock(all(2, 2), all(2, 2))),
        row(
            "maxPool2dBlock.options",
            PLANE,
            Pool.maxPool2dBlock(all(2, 3), all(2, 2), all(2, 1), true)),
        row("avgPool2dBlock", PLANE, Pool.avgPool2dBlock(all(2, 2))),
        row(
            "avgPool2dBlock.options",
            PLANE,
            Pool.avgPool2dBlock(all(2, 3), all(2, 2), all(2, 1), true, false)),
        row("globalMaxPool2dBlock", PLANE, Pool.globalMaxPool2dBlock()),
        row("globalAvgPool2dBlock", PLANE, Pool.globalAvgPool2dBlock()),
        row("lpPool2dBlock", PLANE, Pool.lpPool2dBlock(2, all(2, 2), all(2, 2), all(2, 0), true)),
        row("globalLpPool2dBlock", PLANE, Pool.globalLpPool2dBlock(2)),
        row("maxPool3dBlock", CUBE, Pool.maxPool3dBlock(all(3, 2), all(3, 2))),
        row(
            "maxPool3dBlock.options",
            CUBE,
            Pool.maxPool3dBlock(all(3, 3), all(3, 2), all(3, 1), true)),
        row("avgPool3dBlock", CUBE, Pool.avgPool3dBlock(all(3, 2))),
        row(
            "avgPool3dBlock.options",
            CUBE,
            Pool.avgPool3dBlock(all(3, 3), all(3, 2), all(3, 1), true, false)),
        row("globalMaxPool3dBlock", CUBE, Pool.globalMaxPool3dBlock()),
        row("globalAvgPool3dBlock", CUBE, Pool.globalAvgPool3dBlock()));
  }

  private static Shape all(int rank, long size) {
    return new Shape(Collections.nCopies(rank, size));
  }
}
