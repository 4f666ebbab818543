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

/** The residual network of twelve convolutions that few-shot papers use. */
public final class ResNet12 {
  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of("resnet12", run -> of(run.input(), run.outputs(), run.width()))
          .with(Trait.LAYERED, Trait.BATCH_NORM, Trait.NORM_BUFFERS, Trait.OWN_RATES)
          .prefer("width", 64)
          .prefer("fast-lr", 0.01)
          .prefer("meta-lr", 0.001);

  private ResNet12() {}

  /** Four residual blocks, 1, 2.5, 5 and 10 times the width; then the spatial mean and a head. */
  public static Network of(Shape input, int ways, int width) {
    Require.positive("The width", width);
    List<Layer> body = new ArrayList<>();
    int features = SharedParts.channels(input);
    SharedParts.positionsAfterFourPoolings(SPEC, input);
    int[] widths = {width, width * 5 / 2, width * 5, width * 10};
    for (int i = 0; i < widths.length; i++) {
      String block = "features." + i;
      List<Layer> main = new ArrayList<>(filter(block + ".0", features, widths[i], 3));
      for (int j = 1; j < 3; j++) {
        main.add(Layers.leakyRelu(0.1));
        main.addAll(filter(block + "." + j, widths[i], widths[i], 3));
      }
      body.add(Layers.residual(main, filter(block + ".shortcut", features, widths[i], 1)));
      body.addAll(List.of(Layers.leakyRelu(0.1), Layers.maxPool()));
      features = widths[i];
    }
    body.add(Layers.spatialMean());
    return Layers.network(input, body, SharedParts.head(features, ways));
  }

  private static List<Layer> filter(String name, int inputs, int outputs, int size) {
    return List.of(
        Layers.conv(name + ".conv", inputs, outputs, size)
            .withoutBias()
            .withInitializer(Initializer.kaimingFanOut()),
        Layers.batchNorm(name + ".normalize", outputs));
  }
}
