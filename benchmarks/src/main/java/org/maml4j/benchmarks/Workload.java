package org.maml4j.benchmarks;

import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.algorithms.ExactMaml;
import org.maml4j.algorithms.MetaSgd;
import org.maml4j.algorithms.ProtoNet;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.run.Trainer;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.models.Models;
import org.maml4j.models.internal.Cnn4;
import org.maml4j.models.internal.ResNet12;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.Tasksets;

/** A meta-step that speed is measured on. These mirror {@code peers/workloads.py}. */
record Workload(String name, Method method, Shape image, Episode episode, int tasks) {
  private static final Shape SMALL = new Shape(1, 28, 28);
  private static final Episode FIVE_SHOTS = new Episode(5, 5, 5);
  private static final Episode ONE_SHOT = new Episode(5, 1, 5);

  static final List<Workload> ALL =
      List.of(
          new Workload(
              "fc-5w5s",
              new Method(ExactMaml.SPEC.name(), "omniglot-fc", 64, 1, 0.5),
              SMALL,
              FIVE_SHOTS,
              32),
          new Workload(
              "cnn-5w5s",
              new Method(ExactMaml.SPEC.name(), "omniglot-cnn", 64, 1, 0.4),
              SMALL,
              FIVE_SHOTS,
              32),
          new Workload(
              "cnn4-5w1s",
              new Method(ExactMaml.SPEC.name(), "cnn4", 32, 5, 0.01),
              new Shape(3, 84, 84),
              new Episode(5, 1, 15),
              4),
          new Workload(
              "meta-sgd-5w1s",
              new Method(MetaSgd.SPEC.name(), "cnn4", 64, 1, 0.4),
              SMALL,
              ONE_SHOT,
              8),
          new Workload(
              "protonet-60w",
              new Method(ProtoNet.SPEC.name(), "cnn4", 64, 0, 0),
              SMALL,
              new Episode(60, 1, 5),
              2),
          new Workload(
              "resnet12-5w1s",
              new Method(ExactMaml.SPEC.name(), "resnet12", 64, 2, 0.01),
              new Shape(3, 32, 32),
              ONE_SHOT,
              2));

  /** What is trained, and how. */
  record Method(String algorithm, String model, int width, int steps, double fastLr) {}

  /** The size of a task. Shots and queries are per class. */
  record Episode(int ways, int shots, int queries) {}

  static Workload named(String name) {
    List<String> names = ALL.stream().map(Workload::name).toList();
    if (!names.contains(name)) {
      throw new InputException("There is no workload " + name + ". Choose from " + names + ".");
    }
    return ALL.get(names.indexOf(name));
  }

  /**
   * Opens a trainer, with changes such as {@code inner-loop:autograd+workers:1}, or {@code none}.
   */
  Trainer trainer(String options) {
    Config config = config();
    if (!options.equals("none")) {
      for (String option : options.split("\\+", -1)) {
        String[] parts = option.split(":", 2);
        config = config.with(parts[0], parts.length == 2 ? parts[1] : true);
      }
    }
    Map<String, Object> set = config.toMap();
    ToIntFunction<String> count = option -> Integer.parseInt(String.valueOf(set.get(option)));
    Episode changed =
        new Episode(
            count.applyAsInt("ways"), count.applyAsInt("shots"), count.applyAsInt("queries"));
    return Trainer.open(config, new Workload(name, method, image, changed, tasks).source(), image);
  }

  Network network() {
    return switch (method.model()) {
      case "omniglot-fc" -> Models.omniglotFc(episode.ways());
      case "omniglot-cnn" -> Models.omniglotCnn(episode.ways());
      case "resnet12" -> ResNet12.of(image, episode.ways(), method.width());
      default -> Cnn4.of(image, episode.ways(), method.width());
    };
  }

  private Config config() {
    Config config =
        Config.defaults()
            .with("algorithm", method.algorithm())
            .with("model", method.model())
            .with("width", method.width())
            .with("ways", episode.ways())
            .with("shots", episode.shots())
            .with("queries", episode.queries())
            .with("meta-batch-size", tasks);
    return method.steps() == 0
        ? config
        : config.with("adaptation-steps", method.steps()).with("fast-lr", method.fastLr());
  }

  /** Returns real tasks: Omniglot's or, without it, glyphs; in colour, noise. */
  LongFunction<Task> source() {
    if (!image.equals(SMALL)) {
      return noise();
    }
    try {
      return training(Tasksets.omniglot().offline(true));
    } catch (DataNotFoundException e) {
      return training(Tasksets.glyphs());
    }
  }

  private LongFunction<Task> training(Tasksets.Builder builder) {
    try (Tasksets tasksets =
        builder.ways(episode.ways()).shots(episode.shots()).queries(episode.queries()).open()) {
      return tasksets.train()::task;
    }
  }

  /** Copies images out of a pool of random bytes, which is the work that a sampler does. */
  private LongFunction<Task> noise() {
    int ways = episode.ways();
    int size = (int) image.size();
    byte[] pool = new byte[500 * size];
    new Random(0).nextBytes(pool);
    return number -> {
      Random random = new Random(number);
      PlainArray[] arrays = new PlainArray[4];
      for (int set = 0; set < 2; set++) {
        int count = ways * (set == 0 ? episode.shots() : episode.queries());
        byte[] pixels = new byte[count * size];
        for (int i = 0; i < count; i++) {
          System.arraycopy(pool, random.nextInt(500) * size, pixels, i * size, size);
        }
        arrays[2 * set] =
            PlainArray.wrap(pixels, DataType.UINT8, new Shape(count).addAll(image).getShape());
        arrays[2 * set + 1] =
            PlainArray.of(LongStream.range(0, count).map(i -> i % ways).toArray(), count);
      }
      return Task.of(arrays[0], arrays[1], arrays[2], arrays[3]);
    };
  }

  /**
   * Returns the floating-point operations in the body's products, as the textbook algorithm does
   * them. A query takes three passes through a layer, and a support example nine at each step; the
   * first layer, whose input has no gradient, takes two and four.
   */
  double flops() {
    double support = (double) episode.ways() * episode.shots();
    double stepped = method.steps() * support;
    double queries =
        (double) episode.ways() * episode.queries() + (method.steps() == 0 ? support : 0);
    List<Double> layers = new ArrayList<>();
    Operation.visit(
        ((Sequence) network()).stages(),
        image,
        (layer, input) -> {
          if (layer instanceof Dense || layer instanceof Convolution) {
            long products =
                layer.parameters().get(0).shape().size() * layer.output(input).slice(1).size();
            layers.add(
                products
                    * (layers.isEmpty() ? 2 * queries + 4 * stepped : 3 * queries + 9 * stepped));
          }
        });
    return 2 * layers.stream().mapToDouble(Double::doubleValue).sum() * tasks;
  }
}
