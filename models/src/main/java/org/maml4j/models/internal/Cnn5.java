package org.maml4j.models.internal;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.Network;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** A small network whose features are an embedding, for methods that compare them by cosine. */
public final class Cnn5 {
  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of("cnn5", run -> of(run.input(), run.outputs(), run.width()))
          .with(Trait.LAYERED, Trait.BATCH_NORM, Trait.NORM_BUFFERS)
          .prefer("width", 32)
          .prefer("fast-lr", 0.1);

  /** Each convolution's channels, in widths. */
  private static final List<Integer> CHANNELS = List.of(1, 2, 2, 2, 3);

  private static final int UNPOOLED = 2;

  private Cnn5() {}

  /**
   * Five times a convolution, batch norm and ReLU, all but the third pooled; then a dense layer of
   * four widths with a norm and no ReLU, and a head.
   */
  private static Network of(Shape input, int ways, int width) {
    List<Layer> body = new ArrayList<>();
    int inputs = SharedParts.channels(input);
    for (int i = 0; i < CHANNELS.size(); i++) {
      int outputs = CHANNELS.get(i) * width;
      body.add(Layers.conv("features." + i + ".conv", inputs, outputs, 3));
      body.add(Layers.batchNorm("features." + i + ".normalize", outputs));
      body.add(Layers.relu());
      if (i != UNPOOLED) {
        body.add(Layers.maxPool());
      }
      inputs = outputs;
    }
    int flat = Math.toIntExact(SharedParts.positionsAfterFourPoolings(SPEC, input) * inputs);
    body.add(Layers.flatten());
    body.add(Layers.dense("embedding.linear", flat, 4 * width));
    body.add(Layers.batchNorm("embedding.normalize", 4 * width));
    return Layers.network(input, body, SharedParts.head(4 * width, ways));
  }
}
