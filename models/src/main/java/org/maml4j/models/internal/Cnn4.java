package org.maml4j.models.internal;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.Network;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** The MAML paper's pooled network for mini-ImageNet, named and initialised as in learn2learn. */
public final class Cnn4 {
  private static final Hyperparameter<Double> WIDENING =
      Hyperparameter.of("widening", 1.0, "How many times as wide each block is as the one before.")
          .where("a number from 1 to 2", x -> x >= 1 && x <= 2);

  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of("cnn4", run -> of(run.input(), run.outputs(), run.width(), run.get(WIDENING)))
          .with(Trait.LAYERED, Trait.BATCH_NORM, Trait.NORM_BUFFERS)
          .option(WIDENING)
          .prefer("width", 32)
          .prefer("fast-lr", 0.1);

  private Cnn4() {}

  /** Four times a convolution, batch norm, ReLU and 2 × 2 max pooling; then a dense head. */
  public static Network of(Shape input, int ways, int width) {
    return of(input, ways, width, 1);
  }

  private static Network of(Shape input, int ways, int first, double widening) {
    List<Layer> body = new ArrayList<>();
    int width = SharedParts.channels(input);
    for (int i = 0; i < 4; i++) {
      int inputs = width;
      width = (int) Math.round(first * StrictMath.pow(widening, i));
      body.addAll(SharedParts.block("features." + i, inputs, width, 1));
      body.add(Layers.maxPool());
    }
    body.add(Layers.flatten());
    int features = Math.toIntExact(SharedParts.positionsAfterFourPoolings(SPEC, input) * width);
    return Layers.network(input, body, SharedParts.head(features, ways));
  }
}
