package org.maml4j.experiments.internal.uses;

import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.store.Disk;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.internal.episodes.ClosedForm;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.LeakyRelu;
import org.maml4j.internal.layers.Masking;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Residual;
import org.maml4j.internal.layers.Subsampling;

/** An adapted classifier of images as an ONNX model: from pixels in [0, 1] to probabilities. */
final class OnnxClassifier {
  private final OnnxGraph graph = new OnnxGraph();
  private final ClosedForm form;

  private OnnxClassifier(ClosedForm form) {
    this.form = form;
  }

  static void write(Path file, ClosedForm form, Preprocessing pixels, List<String> labels) {
    OnnxClassifier model = new OnnxClassifier(form);
    String features = model.chain(form.body(), model.prepared(pixels), pixels.shape());
    model.graph.output("probabilities", model.head(features), new Shape(labels.size()));
    Map<String, Object> preparation = new LinkedHashMap<>();
    preparation.put("channels", pixels.channels() == 1 ? "grey" : "RGB");
    preparation.put("height", pixels.extent().height());
    preparation.put("width", pixels.extent().width());
    preparation.put("resize", pixels.resize().toString());
    preparation.put("range", List.of(0, 1));
    preparation.put(
        "in_graph",
        new TreeMap<>(
            Map.of("invert", pixels.invert(), "mean", pixels.mean(), "std", pixels.deviation())));
    Map<String, String> metadata =
        Map.of("classes", Json.line(labels), "pixels", Json.line(preparation));
    Disk.writeOutput(file, out -> model.graph.writeTo(out, metadata));
  }

  private String prepared(Preprocessing pixels) {
    String x = graph.input("pixels", pixels.shape());
    x = pixels.invert() ? graph.node("Sub", byChannel(List.of(1.0)), x) : x;
    x = pixels.mean().isEmpty() ? x : graph.node("Sub", x, byChannel(pixels.mean()));
    return pixels.deviation().isEmpty() ? x : graph.node("Div", x, byChannel(pixels.deviation()));
  }

  private String byChannel(List<Double> values) {
    return graph.constant(
        PlainArray.of(values.stream().mapToDouble(v -> v).toArray(), values.size(), 1, 1));
  }

  private String head(String features) {
    String x = features;
    PlainArray centre = form.centre();
    if (centre != null) {
      x = graph.node("LpNormalization", graph.node("Sub", x, graph.constant(centre)));
    }
    return graph.node(
        "Softmax",
        graph.node("Gemm", x, graph.constant(form.weight()), graph.constant(form.bias())));
  }

  private String chain(List<Operation> layers, String input, Shape example) {
    String x = input;
    Shape shape = example;
    for (Operation layer : layers) {
      x = layer(layer, x, shape);
      shape = layer.output(shape);
    }
    return x;
  }

  private String layer(Operation layer, String x, Shape example) {
    if (layer instanceof Convolution conv) {
      List<String> inputs = new ArrayList<>(List.of(x));
      conv.parameters().forEach(each -> inputs.add(graph.constant(weight(each.name()))));
      return graph.node("Conv", window(conv.size(), conv.stride(), conv.size() / 2), inputs);
    } else if (layer instanceof Dense dense) {
      String turned = graph.node("Transpose", graph.constant(weight(dense.weight())));
      return graph.node(
          "Add", graph.node("MatMul", x, turned), graph.constant(weight(dense.bias())));
    } else if (layer instanceof Norm norm) {
      String scaled = graph.node("Mul", x, alongChannels(norm.scale(), example));
      return graph.node("Add", scaled, alongChannels(norm.shift(), example));
    } else if (layer instanceof Residual sum) {
      return graph.node("Add", chain(sum.main(), x, example), chain(sum.shortcut(), x, example));
    } else if (layer instanceof LeakyRelu leaky) {
      return graph.node("LeakyRelu", Map.of("alpha", (float) leaky.slope()), List.of(x));
    } else if (layer instanceof Subsampling rule) {
      String taken =
          graph.node(
              "MaxPool", window(rule.window(), rule.stride(), rule.window() / 2), List.of(x));
      long[] pads = {0, rule.padding(), 0, 0, 0, rule.padding(), 0, 0};
      return rule.padding() == 0
          ? taken
          : graph.node("Pad", taken, graph.constant(PlainArray.of(pads, pads.length)));
    } else if (layer instanceof Fixed fixed) {
      return switch (fixed) {
        case RELU -> graph.node("Relu", x);
        case MAX_POOL -> graph.node("MaxPool", window(2, 2, 0), List.of(x));
        case SPATIAL_MEAN -> graph.node("Flatten", graph.node("GlobalAveragePool", x));
        case FLATTEN -> graph.node("Flatten", x);
      };
    } else if (layer instanceof Masking) {
      return x;
    }
    throw new InputException("The layer %s cannot be written as ONNX.".formatted(layer.name()));
  }

  private static Map<String, Object> window(int size, int stride, int padding) {
    return Map.of(
        "kernel_shape", List.of(size, size),
        "strides", List.of(stride, stride),
        "pads", Collections.nCopies(4, padding));
  }

  private String alongChannels(String name, Shape example) {
    long[] shape = new long[example.dimension()];
    Arrays.setAll(shape, axis -> axis == 0 ? example.head() : 1);
    return graph.constant(PlainArray.of(weight(name).toDoubles(), shape));
  }

  private PlainArray weight(String name) {
    return Objects.requireNonNull(form.weights().get(name));
  }
}
