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

/** The MAML paper's strided network for Omniglot, named and initialised as in learn2learn. */
public final class OmniglotCnn {
  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of("omniglot-cnn", run -> of(run.input(), run.outputs(), run.width()))
          .with(Trait.LAYERED, Trait.BATCH_NORM, Trait.NORM_BUFFERS)
          .alias("base.", "features.1.")
          .prefer("width", 64);

  private OmniglotCnn() {}

  /**
   * Four times a convolution of stride 2, batch norm and ReLU; then the spatial mean and a head.
   */
  public static Network of(Shape input, int ways, int width) {
    List<Layer> body = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      body.addAll(
          SharedParts.block("base." + i, i == 0 ? SharedParts.channels(input) : width, width, 2));
    }
    body.add(Layers.spatialMean());
    return Layers.network(
        input, body, SharedParts.head(width, ways).withInitializer(Initializer.normal(1)));
  }
}
