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

/** A small network for columns of numbers and categories. */
public final class CosineMlp {
  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of("cosine-mlp", run -> of(run.input(), run.outputs(), run.width()))
          .with(Trait.LAYERED, Trait.DENSE)
          .prefer("width", 128)
          .prefer("adaptation-steps", 3)
          .prefer("fast-lr", 0.3)
          .prefer("meta-lr", 0.001);

  private CosineMlp() {}

  /**
   * A dense layer beside two with a ReLU between them, their sum scaled to one length; then a head
   * of zeros.
   */
  public static Network of(Shape input, int outputs, int width) {
    Require.positive("The width", width);
    int size = SharedParts.size(input);
    List<Layer> bent =
        List.of(
            Layers.dense("features.hidden", size, width),
            Layers.relu(),
            Layers.dense("features.output", width, width));
    List<Layer> body =
        List.of(
            Layers.flatten(),
            Layers.residual(bent, List.of(Layers.dense("features.shortcut", size, width))));
    return new UnitFeatures(
        Layers.network(
            input, body, SharedParts.head(width, outputs).withInitializer(Initializer.constant(0))),
        8);
  }
}
