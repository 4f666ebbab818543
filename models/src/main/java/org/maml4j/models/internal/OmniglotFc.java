package org.maml4j.models.internal;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.Network;
import org.maml4j.internal.Require;
import org.maml4j.layers.Initializer;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/**
 * The MAML paper's fully connected network for Omniglot, named and initialised as in learn2learn.
 */
public final class OmniglotFc {
  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of(
              "omniglot-fc",
              run ->
                  of(
                      run.input(),
                      run.outputs(),
                      4 * run.width(),
                      2 * run.width(),
                      run.width(),
                      run.width()))
          .with(Trait.LAYERED, Trait.BATCH_NORM, Trait.DENSE)
          .prefer("width", 64);

  private OmniglotFc() {}

  /** For each width, a dense layer, batch norm and ReLU; then a dense head. */
  public static Network of(Shape input, int ways, int... widths) {
    Initializer small = Initializer.normal(0.01, 2);
    List<Layer> body = new ArrayList<>(List.of(Layers.flatten()));
    int features = SharedParts.size(input);
    for (int i = 0; i < widths.length; i++) {
      String block = "features.1." + i;
      int width = Require.positive("The width", widths[i]);
      body.add(Layers.dense(block + ".linear", features, width).withInitializer(small));
      body.add(Layers.batchNorm(block + ".normalize", width).withEpsilon(1e-3));
      body.add(Layers.relu());
      features = width;
    }
    return Layers.network(input, body, SharedParts.head(features, ways).withInitializer(small));
  }
}
