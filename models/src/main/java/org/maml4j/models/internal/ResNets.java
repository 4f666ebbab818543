package org.maml4j.models.internal;

import java.util.ArrayList;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.ModelSpec;

/** The residual networks of He et al. (2016), under the names that their checkpoints use. */
public final class ResNets {
  /** Those for ImageNet, as torchvision has them, and then those for CIFAR. */
  public static final List<ModelSpec> SPECS =
      List.of(
          forImageNet("resnet18", false, 2, 2, 2, 2),
          forImageNet("resnet34", false, 3, 4, 6, 3),
          forImageNet("resnet50", true, 3, 4, 6, 3),
          forCifar(3),
          forCifar(5),
          forCifar(7),
          forCifar(9));

  private static final int BOTTLENECK = 4;

  private ResNets() {}

  private static ModelSpec forImageNet(String name, boolean bottleneck, int... blocks) {
    return SharedParts.residual(name, 64, run -> imageNet(run, bottleneck, blocks));
  }

  private static ModelSpec forCifar(int blocks) {
    return SharedParts.residual("resnet" + (6 * blocks + 2), 16, run -> cifar(run, blocks));
  }

  private static Network imageNet(ModelSpec.Request run, boolean bottleneck, int[] blocks) {
    int channels = run.width();
    List<Layer> body =
        new ArrayList<>(filter("", 1, SharedParts.channels(run.input()), channels, 7, 2));
    body.addAll(List.of(Layers.relu(), Layers.maxPool(3, 2)));
    for (int stage = 0; stage < blocks.length; stage++) {
      int width = run.width() << stage;
      int outputs = bottleneck ? BOTTLENECK * width : width;
      for (int block = 0; block < blocks[stage]; block++) {
        String name = "layer" + (stage + 1) + "." + block + ".";
        int stride = stage > 0 && block == 0 ? 2 : 1;
        List<Layer> shortcut =
            channels == outputs
                ? List.of()
                : SharedParts.filter(
                    name + "downsample.0", name + "downsample.1", channels, outputs, 1, stride);
        List<Layer> main =
            bottleneck
                ? narrowed(name, channels, width, stride)
                : basic(name, channels, width, stride);
        body.addAll(List.of(Layers.residual(main, shortcut), Layers.relu()));
        channels = outputs;
      }
    }
    body.add(Layers.spatialMean());
    return Layers.network(run.input(), body, Layers.dense("fc", channels, run.outputs()));
  }

  /** Three stages, whose shortcuts have no weights. */
  private static Network cifar(ModelSpec.Request run, int blocks) {
    int channels = run.width();
    if (channels % 2 != 0) {
      throw new InputException(
          "A CIFAR ResNet adds half its channels on each side of a shortcut, so --width must be even, but is %d."
              .formatted(channels));
    }
    List<Layer> body =
        new ArrayList<>(filter("", 1, SharedParts.channels(run.input()), channels, 3, 1));
    body.add(Layers.relu());
    for (int stage = 0; stage < 3; stage++) {
      int width = run.width() << stage;
      for (int block = 0; block < blocks; block++) {
        int stride = width / channels;
        body.add(
            Layers.residual(
                basic("layer" + (stage + 1) + "." + block + ".", channels, width, stride),
                stride == 1 ? List.of() : List.of(Layers.subsample(stride, channels / 2))));
        body.add(Layers.relu());
        channels = width;
      }
    }
    body.add(Layers.spatialMean());
    return Layers.network(run.input(), body, Layers.dense("linear", channels, run.outputs()));
  }

  private static List<Layer> basic(String name, int inputs, int width, int stride) {
    List<Layer> main = new ArrayList<>(filter(name, 1, inputs, width, 3, stride));
    main.add(Layers.relu());
    main.addAll(filter(name, 2, width, width, 3, 1));
    return main;
  }

  /** The stride is in the 3 × 3 convolution, as in torchvision and unlike the paper. */
  private static List<Layer> narrowed(String name, int inputs, int width, int stride) {
    List<Layer> main = new ArrayList<>(filter(name, 1, inputs, width, 1, 1));
    main.add(Layers.relu());
    main.addAll(filter(name, 2, width, width, 3, stride));
    main.add(Layers.relu());
    main.addAll(filter(name, 3, width, BOTTLENECK * width, 1, 1));
    return main;
  }

  private static List<Layer> filter(
      String block, int number, int inputs, int outputs, int size, int stride) {
    return SharedParts.filter(
        block + "conv" + number, block + "bn" + number, inputs, outputs, size, stride);
  }
}
