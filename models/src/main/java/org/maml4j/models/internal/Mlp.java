package org.maml4j.models.internal;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import org.maml4j.Network;
import org.maml4j.internal.Require;
import org.maml4j.layers.Initializer;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** The MAML paper's network for sinusoids. */
public final class Mlp {
  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of("mlp", run -> of(run.input(), run.outputs(), run.width()))
          .with(Trait.LAYERED, Trait.DENSE)
          .prefer("width", 40);

  private Mlp() {}

  /** Two dense layers with ReLU and no batch norm; then a dense head. */
  public static Network of(Shape input, int outputs, int width) {
    Require.positive("The width", width);
    Initializer small = Initializer.normal(0.01, 2);
    List<Layer> body =
        List.of(
            Layers.flatten(),
            Layers.dense("features.0", SharedParts.size(input), width).withInitializer(small),
            Layers.relu(),
            Layers.dense("features.2", width, width).withInitializer(small),
            Layers.relu());
    return Layers.network(input, body, SharedParts.head(width, outputs).withInitializer(small));
  }
}
