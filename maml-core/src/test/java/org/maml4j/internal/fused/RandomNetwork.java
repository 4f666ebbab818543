package org.maml4j.internal.fused;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Dropout;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.LeakyRelu;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Residual;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.layers.Initializer;

/** Draws networks whose layers come in any order in which their sizes fit. */
final class RandomNetwork {
  private static final Initializer ANY = Initializer.constant(0);

  private final Random random;
  private final List<Operation> body = new ArrayList<>();
  private Shape shape;

  private RandomNetwork(Random random, Shape input) {
    this.random = random;
    this.shape = input;
  }

  static Sequence draw(Random random) {
    int rank = new int[] {0, 1, 1, 1, 2, 3, 3, 3, 3, 3}[random.nextInt(10)];
    Shape input =
        new Shape(1 + random.nextInt(3), 1 + random.nextInt(11), 1 + random.nextInt(11))
            .slice(0, rank);
    RandomNetwork made = new RandomNetwork(random, input);
    for (int count = 1 + random.nextInt(9); made.body.size() < count; ) {
      made.grow();
    }
    if (made.shape.dimension() != 1) {
      made.add(
          made.shape.dimension() == 3 && random.nextBoolean() ? Fixed.SPATIAL_MEAN : Fixed.FLATTEN);
    }
    Dense head = new Dense("classifier", (int) made.shape.head(), 2 + random.nextInt(9), ANY);
    Sequence network = new Sequence(input, made.body, head);
    List<String> frozen = new ArrayList<>(network.init(0).keySet());
    frozen.removeIf(name -> name.equals("classifier.bias") || random.nextBoolean());
    return frozen.isEmpty() || random.nextInt(3) > 0
        ? network
        : (Sequence) network.freeze(frozen.toArray(String[]::new));
  }

  /** Adds a layer, or nothing if the one drawn does not fit. Those with rules are likelier. */
  private void grow() {
    boolean image = shape.dimension() == 3;
    int pick = random.nextInt(40);
    if (pick < 14) {
      if (image && pick > 0) {
        convolution();
      } else if (shape.dimension() > 0) {
        int width = random.nextBoolean() ? 1 + random.nextInt(5) : 30 + random.nextInt(9);
        add(new Dense(body.size() + ".linear", (int) shape.tail(), width, ANY));
      }
    } else if (pick < 27 && body.isEmpty() && random.nextInt(3) > 0) {
      return;
    } else if (pick < 21 && shape.dimension() > 0) {
      norm();
    } else if (pick < 27) {
      add(Fixed.RELU);
    } else if (pick < 33) {
      add(Fixed.FLATTEN);
    } else if (pick < 36 && image) {
      add(Fixed.SPATIAL_MEAN);
    } else if (pick < 39) {
      pool();
    } else {
      List<Operation> others =
          List.of(
              new LeakyRelu(0.1),
              new Dropout(body.size() + ".drop", 0.5),
              new Residual(List.of(Fixed.RELU), List.of()));
      add(others.get(random.nextInt(others.size())));
    }
  }

  private void convolution() {
    int size = random.nextInt(12) == 0 ? 1 + random.nextInt(5) : 3;
    int stride = random.nextBoolean() ? 1 : 2 + random.nextInt(4);
    int width = 1 + random.nextInt(4);
    add(
        new Convolution(
            body.size() + ".conv",
            (int) shape.head(),
            width,
            size,
            stride,
            random.nextBoolean(),
            ANY));
    if (random.nextInt(10) > 0) {
      norm();
      if (random.nextInt(stride == 1 ? 2 : 8) == 0) {
        add(Fixed.RELU);
        pool();
      }
    }
  }

  private void norm() {
    add(new Norm(body.size() + ".norm", (int) shape.head(), 0.01, ANY));
  }

  private void pool() {
    if (shape.dimension() == 3 && shape.get(1) > 1 && shape.get(2) > 1) {
      add(Fixed.MAX_POOL);
    }
  }

  private void add(Operation layer) {
    body.add(layer);
    shape = layer.output(shape);
  }
}
