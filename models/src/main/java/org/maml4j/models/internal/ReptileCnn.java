package org.maml4j.models.internal;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.Network;
import org.maml4j.layers.Initializer;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** The Reptile paper's strided network for Omniglot, initialised as in its authors' code. */
public final class ReptileCnn {
  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of("reptile-cnn", run -> of(run.input(), run.outputs(), run.width()))
          .with(Trait.LAYERED, Trait.BATCH_NORM, Trait.NORM_BUFFERS)
          .prefer("width", 64);

  private ReptileCnn() {}

  /** Four times a convolution of stride 2, batch norm and ReLU; then a head on all positions. */
  public static Network of(Shape input, int ways, int width) {
    List<Layer> body = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      int inputs = i == 0 ? SharedParts.channels(input) : width;
      body.addAll(SharedParts.block("base." + i, inputs, width, 2, Initializer.constant(1)));
    }
    body.add(Layers.flatten());
    // Each stride halves a side, and rounds up.
    long positions = ((input.get(1) + 15) / 16) * ((input.get(2) + 15) / 16);
    return Layers.network(input, body, SharedParts.head(Math.toIntExact(positions * width), ways));
  }
}
