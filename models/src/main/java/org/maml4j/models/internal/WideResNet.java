package org.maml4j.models.internal;

import java.util.ArrayList;
import java.util.List;
import org.maml4j.Network;
import org.maml4j.layers.Initializer;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.ModelSpec;

/** The wide residual network of Zagoruyko and Komodakis (2016), laid out as learn2learn's. */
public final class WideResNet {
  /** Its declaration. The width is that of the first convolution. */
  public static final ModelSpec SPEC = SharedParts.residual("wrn28-10", 16, WideResNet::of);

  private static final int BLOCKS = 4;
  private static final int WIDENING = 10;

  private WideResNet() {}

  private static Network of(ModelSpec.Request run) {
    int channels = run.width();
    List<Layer> body = new ArrayList<>();
    body.add(conv("features.conv1", SharedParts.channels(run.input()), channels, 3));
    for (int stage = 0; stage < 3; stage++) {
      int width = (WIDENING * run.width()) << stage;
      for (int block = 0; block < BLOCKS; block++) {
        String name = "features.layer" + (stage + 1) + "." + block + ".";
        int stride = stage > 0 && block == 0 ? 2 : 1;
        List<Layer> main =
            List.of(
                Layers.batchNorm(name + "bn1", channels),
                Layers.relu(),
                conv(name + "conv1", channels, width, 3),
                Layers.batchNorm(name + "bn2", width),
                Layers.relu(),
                conv(name + "conv2", width, width, 3).withStride(stride));
        List<Layer> shortcut =
            block == 0
                ? List.of(conv(name + "shortcut.0", channels, width, 1).withStride(stride))
                : List.of();
        body.add(Layers.residual(main, shortcut));
        channels = width;
      }
    }
    body.addAll(
        List.of(Layers.batchNorm("features.bn1", channels), Layers.relu(), Layers.spatialMean()));
    return Layers.network(run.input(), body, SharedParts.head(channels, run.outputs()));
  }

  private static Layer conv(String name, int inputs, int outputs, int size) {
    return Layers.conv(name, inputs, outputs, size).withInitializer(Initializer.kaimingFanOut());
  }
}
