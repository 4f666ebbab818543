package org.maml4j.models.internal;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.Network;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** The MAML paper's pooled network for mini-ImageNet, named and initialised as in learn2learn. */
public final class Cnn4 {
  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of("cnn4", run -> of(run.input(), run.outputs(), run.width()))
          .with(Trait.LAYERED, Trait.BATCH_NORM, Trait.NORM_BUFFERS)
          .prefer("width", 32)
          .prefer("fast-lr", 0.1);

  private Cnn4() {}

  /** Four times a convolution, batch norm, ReLU and 2 × 2 max pooling; then a dense head. */
  public static Network of(Shape input, int ways, int width) {
    List<Layer> body = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      body.addAll(
          SharedParts.block(
              "features." + i, i == 0 ? SharedParts.channels(input) : width, width, 1));
      body.add(Layers.maxPool());
    }
    body.add(Layers.flatten());
    int features = Math.toIntExact(SharedParts.positionsAfterFourPoolings(SPEC, input) * width);
    return Layers.network(input, body, SharedParts.head(features, ways));
  }
}
