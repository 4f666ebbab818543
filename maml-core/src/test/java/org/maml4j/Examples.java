package org.maml4j;

import static org.maml4j.Losses.crossEntropy;

import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.layers.Initializer;

/** Small 3-way networks, with random tasks for them. */
public enum Examples {
  DENSE(
      new Shape(5),
      List.of(
          new Dense("first", 5, 6, Initializer.xavierUniform()),
          norm("first.norm", 6),
          Fixed.RELU,
          new Dense("second", 6, 4, Initializer.xavierUniform()),
          norm("second.norm", 4),
          Fixed.RELU)),
  CONVOLUTIONAL(
      new Shape(2, 7, 7),
      List.of(
          new Convolution("first", 2, 3, 3, 1, true, Initializer.xavierUniform()),
          norm("first.norm", 3),
          Fixed.RELU,
          Fixed.MAX_POOL,
          new Convolution("second", 3, 4, 3, 2, true, Initializer.xavierUniform()),
          norm("second.norm", 4),
          Fixed.RELU,
          Fixed.SPATIAL_MEAN));

  private final Sequence network;

  Examples(Shape input, List<Operation> body) {
    network = new Sequence(input, body, new Dense("head", 4, 3, Initializer.xavierUniform()));
  }

  private static Operation norm(String name, int channels) {
    return new Norm(name, channels, 1e-3, Initializer.constant(1));
  }

  public Network network() {
    return network;
  }

  /** Returns six support examples and three queries that follow from the number. */
  public Task task(long number) {
    SplittableRandom random = new SplittableRandom(number);
    return Task.of(
        uniform(new Shape(6).addAll(network.input()), random),
        PlainArray.of(new long[] {0, 1, 2, 2, 1, 0}, 6),
        uniform(new Shape(3).addAll(network.input()), random),
        PlainArray.of(new long[] {1, 2, 0}, 3));
  }

  static PlainArray uniform(Shape shape, SplittableRandom random) {
    return PlainArray.of(random.doubles(shape.size(), -1, 1).toArray(), shape.getShape());
  }

  public static Maml exact(Network network, Adaptation adaptation) {
    return Maml.builder(network, adaptation).precision(DataType.FLOAT64).build();
  }

  public static void adapt(Learner learner, Task task) {
    learner.adapt(crossEntropy(learner.forward(task.supportX()), task.supportY()));
  }

  public static Parameters metaGradient(Learner learner, Task task) {
    return learner.metaGradient(crossEntropy(learner.forward(task.queryX()), task.queryY()));
  }

  /** Returns the meta-gradient of one task, after some inner steps of a new learner. */
  public static Map<String, PlainArray> metaGradient(Maml maml, Task task, int steps) {
    try (Learner learner = maml.clone()) {
      for (int step = 0; step < steps; step++) {
        adapt(learner, task);
      }
      return metaGradient(learner, task).toPlain();
    }
  }

  /** Lays all elements end to end. */
  public static double[] flat(Map<String, PlainArray> arrays) {
    return arrays.values().stream()
        .map(PlainArray::toDoubles)
        .flatMapToDouble(Arrays::stream)
        .toArray();
  }
}
