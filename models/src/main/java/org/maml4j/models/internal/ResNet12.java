package org.maml4j.models.internal;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.maml4j.Network;
import org.maml4j.internal.Require;
import org.maml4j.layers.Layer;
import org.maml4j.layers.Layers;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** The residual network of twelve convolutions that few-shot papers use. */
public final class ResNet12 {
  private static final Hyperparameter<Boolean> FLATTEN =
      Hyperparameter.of(
          "flatten", false, "Keeps each position's features, in place of their mean.");
  private static final Hyperparameter<Integer> DROPBLOCK =
      Hyperparameter.of(
              "dropblock",
              0,
              "The size of the squares that DropBlock zeroes after the last two blocks, while the"
                  + " first two get dropout: 5 for 84 pixels, 2 for 32, and 0 for neither.")
          .where("a whole number from 0", size -> size >= 0)
          .trainingOnly();
  private static final Hyperparameter<Integer> WARM_UP =
      Hyperparameter.of(
              "dropblock-warmup",
              20_000,
              "The iterations over which DropBlock's rate rises to 0.1.")
          .where("a whole number from 0", count -> count >= 0)
          .trainingOnly();

  /** Of both dropout and DropBlock, as in MetaOptNet (Lee et al., 2019). */
  private static final double DROP_RATE = 0.1;

  private static final int BLOCKS = 4;

  /** Its declaration. */
  public static final ModelSpec SPEC =
      ModelSpec.of("resnet12", ResNet12::of)
          .with(Trait.LAYERED, Trait.BATCH_NORM, Trait.NORM_BUFFERS, Trait.OWN_RATES)
          .option(FLATTEN)
          .option(DROPBLOCK)
          .option(WARM_UP)
          .withTorchNames(learn2learnNames())
          .prefer("width", 64)
          .prefer("fast-lr", 0.01)
          .prefer("meta-lr", 0.001);

  private ResNet12() {}

  private static Network of(ModelSpec.Request run) {
    int size = run.get(DROPBLOCK);
    IntFunction<List<Layer>> drops =
        block ->
            size == 0
                ? List.of()
                : List.of(
                    block < 2
                        ? Layers.dropout("drop." + block, DROP_RATE)
                        : Layers.dropBlock(
                            "dropblock." + block, DROP_RATE, size, run.get(WARM_UP)));
    return of(run.input(), run.outputs(), run.width(), run.get(FLATTEN), drops);
  }

  /** Four residual blocks, 1, 2.5, 5 and 10 times the width; then the spatial mean and a head. */
  public static Network of(Shape input, int ways, int width) {
    return of(input, ways, width, false, block -> List.of());
  }

  private static Network of(
      Shape input, int ways, int width, boolean flatten, IntFunction<List<Layer>> drops) {
    Require.positive("The width", width);
    List<Layer> body = new ArrayList<>();
    int features = SharedParts.channels(input);
    long positions = SharedParts.positionsAfterFourPoolings(SPEC, input);
    int[] widths = {width, width * 5 / 2, width * 5, width * 10};
    for (int i = 0; i < BLOCKS; i++) {
      String block = "features." + i;
      List<Layer> main = new ArrayList<>(filter(block + ".0", features, widths[i], 3));
      for (int j = 1; j < 3; j++) {
        main.add(Layers.leakyRelu(0.1));
        main.addAll(filter(block + "." + j, widths[i], widths[i], 3));
      }
      body.add(Layers.residual(main, filter(block + ".shortcut", features, widths[i], 1)));
      body.addAll(List.of(Layers.leakyRelu(0.1), Layers.maxPool()));
      body.addAll(drops.apply(i));
      features = widths[i];
    }
    body.add(flatten ? Layers.flatten() : Layers.spatialMean());
    int outputs = flatten ? Math.toIntExact(features * positions) : features;
    return Layers.network(input, body, SharedParts.head(outputs, ways));
  }

  private static List<Layer> filter(String name, int inputs, int outputs, int size) {
    return SharedParts.filter(name + ".conv", name + ".normalize", inputs, outputs, size, 1);
  }

  private static Map<String, String> learn2learnNames() {
    Map<String, String> names = new HashMap<>();
    for (int i = 0; i < BLOCKS; i++) {
      String ours = "features." + i + ".";
      String theirs = "features.layer" + (i + 1) + ".0.";
      for (int j = 0; j < 3; j++) {
        names.put(ours + j + ".conv.", theirs + "conv" + (j + 1) + ".");
        names.put(ours + j + ".normalize.", theirs + "bn" + (j + 1) + ".");
      }
      names.put(ours + "shortcut.conv.", theirs + "downsample.0.");
      names.put(ours + "shortcut.normalize.", theirs + "downsample.1.");
    }
    return names;
  }
}
