package org.maml4j.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.layers.Layers.batchNorm;
import static org.maml4j.layers.Layers.conv;
import static org.maml4j.layers.Layers.dense;
import static org.maml4j.layers.Layers.dropout;
import static org.maml4j.layers.Layers.flatten;
import static org.maml4j.layers.Layers.leakyRelu;
import static org.maml4j.layers.Layers.maxPool;
import static org.maml4j.layers.Layers.relu;
import static org.maml4j.layers.Layers.residual;
import static org.maml4j.layers.Layers.spatialMean;

import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.maml4j.Adaptation;
import org.maml4j.Examples;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.PyTorchValues;
import org.maml4j.Task;
import org.maml4j.internal.layers.Dropout;
import org.maml4j.internal.layers.Sequence;

class LayersTest {
  private static final Shape IMAGE = new Shape(1, 9, 8);

  @Test
  void aComposedNetworkHasPyTorchsOutputsAndSecondOrderMetaGradient() {
    Layer norm = batchNorm("norm", 2).withEpsilon(0.01);
    Network network =
        network(
            conv("stem", 1, 2, 5).withStride(2),
            residual(
                List.of(conv("inner", 2, 2, 3).withoutBias(), norm, leakyRelu(0.2)), List.of()),
            maxPool(),
            residual(List.of(relu()), List.of(conv("shortcut", 2, 2, 1))),
            spatialMean());
    assertThat(network.norms()).containsExactly("norm");
    Map<String, PlainArray> weights = new LinkedHashMap<>();
    network.init(0).forEach((name, w) -> weights.put(name, wave(weights.size(), 0.5, w.shape())));
    Task task =
        Task.of(
            wave(10, 1, new Shape(3).addAll(IMAGE)),
            PlainArray.of(new long[] {0, 1, 2}, 3),
            wave(11, 1, new Shape(2).addAll(IMAGE)),
            PlainArray.of(new long[] {2, 0}, 2));
    try (Maml maml = Examples.exact(network, Adaptation.of(0.1))) {
      maml.load(weights);
      try (Learner learner = maml.clone()) {
        Examples.adapt(learner, task);
        Examples.adapt(learner, task);
        PyTorchValues.assertMatches(
            "composed-outputs", PlainArray.of(learner.forward(task.queryX())).toDoubles());
        PyTorchValues.assertMatches(
            "composed-meta-gradient",
            Examples.flat(Examples.metaGradient(learner, task).toPlain()));
      }
    }
  }

  @Test
  void initializersHaveTheirMeansAndVariances() {
    assertMoments(Initializer.constant(-3), -3, 0);
    assertMoments(Initializer.uniform(-1, 5), 2, 3);
    assertMoments(Initializer.normal(2), 0, 4);
    // 1 − 2 φ(1) / (2 Φ(1) − 1)
    assertMoments(Initializer.normal(1, 1), 0, 0.2911);
    assertMoments(Initializer.kaimingFanOut(), 0, 2.0 / (200 * 9));
    assertMoments(Initializer.xavierUniform(), 0, 2.0 / (250 * 9));
  }

  @Test
  void addedDropoutFollowsLeakyRelusAndIsRefusedWhereItHasNoPlace() {
    Sequence leaky = (Sequence) network(flatten(), dense("a", 72, 2), leakyRelu(0.1));
    assertThat(leaky.withDropout(0.5).stages()).hasSize(4).last().isInstanceOf(Dropout.class);
    Sequence linear = (Sequence) network(flatten(), dense("a", 72, 2));
    refused("this network has none", () -> linear.withDropout(0.5));
  }

  @Test
  void refusesNamesThatClash() {
    refused("\"head\" is used twice", () -> network(flatten(), dense("head", 72, 2)));
    refused(
        "\"a\" is used twice",
        () -> network(conv("a", 1, 2, 3), residual(List.of(batchNorm("a", 2)), List.of())));
    refused("\"a\" is used twice", () -> network(dropout("a", 0.1), dropout("a", 0.1)));
    refused("\"rate/a\" is not allowed", () -> network(batchNorm("rate/a", 1)));
    refused("\"\" is not allowed", () -> network(batchNorm("", 1)));
  }

  @Test
  void refusesLayersThatDoNotFit() {
    refused("The body has no layers", LayersTest::network);
    refused(
        "\"a\" takes (3, height, width), but gets examples of the shape (1, 9, 8)",
        () -> network(conv("a", 3, 2, 3)));
    refused("\"a\" takes (72, height, width)", () -> network(flatten(), conv("a", 72, 2, 3)));
    refused("\"a\" takes 72 features", () -> network(dense("a", 72, 2)));
    refused("\"a\" takes 2 channels", () -> network(batchNorm("a", 2)));
    refused("\"head\" takes rows", () -> network(dense("a", 8, 2)));
    refused("\"head\" takes 2 features", () -> network(flatten()));
    refused("2 x 2 or more", () -> network(maxPool(), maxPool(), maxPool(), maxPool()));
    refused("takes (channels, height, width)", () -> network(flatten(), spatialMean()));
    refused(
        "[a] gets the shape (1, 5, 5), and (1, 9, 8) from its shortcut",
        () -> network(residual(List.of(conv("a", 1, 1, 2).withStride(2)), List.of())));
    refused("The head must be a dense", () -> Layers.network(IMAGE, List.of(flatten()), relu()));
  }

  @Test
  void refusesNumbersOutOfRangeAndSettingsOfOtherLayers() {
    refused("inputs of a must be 1 or more", () -> dense("a", 0, 2));
    refused("outputs of a must be 1 or more", () -> conv("a", 1, -2, 3));
    refused("kernel size of a", () -> conv("a", 1, 2, 0));
    refused("stride of a", () -> conv("a", 1, 2, 3).withStride(0));
    refused("channels of a", () -> batchNorm("a", 0));
    refused("epsilon of a", () -> batchNorm("a", 1).withEpsilon(0));
    refused("slope", () -> leakyRelu(Double.NaN));
    refused("dropout rate", () -> dropout("a", 1));
    refused(
        "each size must be 1 or more",
        () -> Layers.network(new Shape(-1, -1, 2), List.of(flatten()), dense("a", 2, 2)));
    refused("withStride needs a convolution", () -> dense("a", 1, 1).withStride(2));
    refused("layer with weights", () -> relu().withInitializer(Initializer.constant(1)));
    refused("high minus its low", () -> Initializer.uniform(1, 0));
    refused("The cut", () -> Initializer.normal(1, 0));
    refused("the shape (4)", () -> Initializer.xavierUniform().draw(new Shape(4), 0, "a"));
  }

  private static Network network(Layer... body) {
    return Layers.network(IMAGE, List.of(body), dense("head", 2, 3));
  }

  private static PlainArray wave(double phase, double height, Shape shape) {
    double[] values =
        LongStream.range(0, shape.size())
            .mapToDouble(i -> height * Math.sin((double) (i * i) * 0.37 + phase))
            .toArray();
    return PlainArray.of(values, shape.getShape());
  }

  private static void assertMoments(Initializer initializer, double mean, double variance) {
    double[] values = initializer.draw(new Shape(200, 50, 3, 3), 1, "w").toDoubles();
    assertThat(Arrays.stream(values).average().orElseThrow())
        .isCloseTo(mean, within(0.02 * Math.sqrt(variance)));
    assertThat(Arrays.stream(values).map(v -> (v - mean) * (v - mean)).average().orElseThrow())
        .isCloseTo(variance, within(0.02 * variance));
  }

  private static void refused(String message, Runnable call) {
    assertThatThrownBy(call::run).isInstanceOf(InputException.class).hasMessageContaining(message);
  }
}
