package org.maml4j.internal.fused;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.maml4j.Adaptation;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.layers.Initializer;
import org.maml4j.optim.Sgd;

class FusedLoopTest {
  private static final Initializer ANY = Initializer.constant(0);

  @Property(tries = 80, seed = "1", shrinking = ShrinkingMode.OFF)
  void equalsAutogradOnDenseNetworks(
      @ForAll long seed, @ForAll @IntRange(max = 5) int steps, @ForAll boolean inductive) {
    Random random = new Random(seed);
    Sequence network = sometimesFrozen(dense(random), random);
    new Problem(network, Problem.weights(network, random), tasks(network, random))
        .assertLoopsAgree(settings(network, random, steps, inductive));
  }

  @Property(tries = 100, seed = "2", shrinking = ShrinkingMode.OFF)
  void equalsAutogradOnConvolutionalNetworks(
      @ForAll long seed, @ForAll @IntRange(max = 5) int steps, @ForAll boolean inductive) {
    Random random = new Random(seed);
    Shape image = new Shape(1 + random.nextInt(3), 4 + random.nextInt(12), 4 + random.nextInt(12));
    Sequence network =
        sometimesFrozen(
            convolutional(random, image, 1 + random.nextInt(5), random.nextBoolean()), random);
    new Problem(network, Problem.weights(network, random), tasks(network, random))
        .assertLoopsAgree(settings(network, random, steps, inductive));
  }

  @Property(tries = 4, seed = "3", shrinking = ShrinkingMode.OFF)
  void equalsAutogradOnImagesLargeEnoughToBeCutIntoChunks(
      @ForAll boolean pooled, @ForAll boolean inductive) {
    Random random = new Random((pooled ? 2 : 0) + (inductive ? 1 : 0));
    Shape image = new Shape(inductive ? 1 : 2, 211, 203);
    // In both blocks, three examples are more than a chunk.
    int width = (int) (FusedPooledBlock.CHUNK / (3 * 105 * 101)) + 1;
    List<Operation> layers = block("0", (int) image.head(), 10, pooled);
    layers.addAll(block("1", 10, width, pooled));
    layers.add(Fixed.SPATIAL_MEAN);
    Sequence network = new Sequence(image, layers, new Dense("classifier", width, 3, ANY));
    new Problem(
            network, Problem.weights(network, random), List.of(task(network, random, 3, 2, true)))
        .assertLoopsAgree(new InnerSettings(Adaptation.of(0.1), 1, inductive, 0));
  }

  @Property(tries = 600, seed = "4", shrinking = ShrinkingMode.OFF)
  void refusesAnyOrderOfLayersOrEqualsAutogradOnIt(
      @ForAll long seed, @ForAll @IntRange(max = 3) int steps, @ForAll boolean inductive) {
    Random random = new Random(seed);
    Sequence network = RandomNetwork.draw(random);
    InnerSettings settings = settings(network, random, steps, inductive);
    boolean refused = FusedLoop.obstacle(network, settings).isPresent();
    Statistics.collect(
        refused ? "refused" : "from " + network.stages().get(0).getClass().getSimpleName());
    Statistics.coverage(
        cases ->
            List.of("refused", "from Convolution", "from Dense", "from Fixed")
                .forEach(kind -> cases.check(kind).count(count -> count >= 30)));
    if (!refused) {
      new Problem(network, Problem.weights(network, random), tasks(network, random))
          .assertLoopsAgree(settings);
    }
  }

  @Example
  void equalsAutogradWhereAPooledBlockFollowsAStridedGreyOne() {
    Random random = new Random(0);
    List<Operation> layers = block("0", 1, 2, false);
    layers.addAll(block("1", 2, 3, true));
    layers.add(Fixed.SPATIAL_MEAN);
    Sequence network = new Sequence(new Shape(1, 9, 8), layers, new Dense("classifier", 3, 3, ANY));
    new Problem(network, Problem.weights(network, random), tasks(network, random))
        .assertLoopsAgree(new InnerSettings(Adaptation.of(0.1), 2, false, 0));
  }

  @Example
  void namesWhatItCannotRun() {
    Sequence network = dense(new Random(0));
    Adaptation momentum = Adaptation.of(Sgd.of(0.1).withMomentum(0.9));
    assertThat(FusedLoop.obstacle(network, new InnerSettings(momentum, 1, false, 0)))
        .contains("the inner optimizer is not plain gradient descent");
    assertThat(FusedLoop.obstacle(network, new InnerSettings(Adaptation.of(0.1), 1, false, 0)))
        .isEmpty();
    Sequence normFirst =
        new Sequence(
            new Shape(2), List.of(new Norm("early", 2, 1e-5, ANY)), new Dense("head", 2, 2, ANY));
    assertThat(FusedLoop.obstacle(normFirst, new InnerSettings(Adaptation.of(0.1), 1, false, 0)))
        .contains("the network has layers that it has no rules for, such as early");
  }

  private static Sequence sometimesFrozen(Sequence network, Random random) {
    return random.nextInt(5) == 0 ? (Sequence) network.freeze("0.*.weight") : network;
  }

  /** Widths on both sides of the point where low rank stops paying, with and without norms. */
  private static Sequence dense(Random random) {
    Shape input = new Shape(1 + random.nextInt(3), 1 + random.nextInt(5));
    List<Operation> layers = new ArrayList<>(List.of(Fixed.FLATTEN));
    int features = (int) input.size();
    boolean norm = random.nextInt(3) > 0;
    for (int i = random.nextInt(3); i >= 0; i--) {
      int width = random.nextInt(3) == 0 ? 1 + random.nextInt(7) : 40 + random.nextInt(9);
      layers.add(new Dense(i + ".linear", features, width, ANY));
      if (norm) {
        layers.add(new Norm(i + ".norm", width, 1e-3, ANY));
      }
      layers.add(Fixed.RELU);
      features = width;
    }
    return new Sequence(
        input, layers, new Dense("classifier", features, 2 + random.nextInt(11), ANY));
  }

  /** One or two blocks; pooling drops an odd row, and a stride of 2 rounds up. */
  private static Sequence convolutional(Random random, Shape image, int width, boolean pooled) {
    List<Operation> layers = new ArrayList<>();
    long height = image.get(1);
    long across = image.get(2);
    for (int i = 0, blocks = 1 + random.nextInt(2); i < blocks; i++) {
      layers.addAll(block("" + i, i == 0 ? (int) image.head() : width, width, pooled));
      height = (pooled ? height : height + 1) / 2;
      across = (pooled ? across : across + 1) / 2;
    }
    boolean flat = random.nextBoolean();
    layers.add(flat ? Fixed.FLATTEN : Fixed.SPATIAL_MEAN);
    int features = (int) (flat ? width * height * across : width);
    return new Sequence(
        image, layers, new Dense("classifier", features, 2 + random.nextInt(4), ANY));
  }

  private static List<Operation> block(String name, int inputs, int width, boolean pooled) {
    List<Operation> layers = new ArrayList<>();
    layers.add(new Convolution(name + ".conv", inputs, width, 3, pooled ? 1 : 2, true, ANY));
    layers.add(new Norm(name + ".norm", width, 1e-5, ANY));
    layers.addAll(pooled ? List.of(Fixed.RELU, Fixed.MAX_POOL) : List.of(Fixed.RELU));
    return layers;
  }

  static Task task(Sequence network, Random random, int support, int queries, boolean labels) {
    return Task.of(
        Problem.inputs(network, random, support),
        Problem.targets(network, random, support, labels),
        Problem.inputs(network, random, queries),
        Problem.targets(network, random, queries, labels));
  }

  /** Mostly tasks of one shape, and now and then one of another among them. */
  private static List<Task> tasks(Sequence network, Random random) {
    boolean labels = random.nextInt(4) > 0;
    int support = 2 + random.nextInt(4);
    int queries = 1 + random.nextInt(6);
    List<Task> tasks = new ArrayList<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      int examples = support + (random.nextInt(8) == 0 ? 1 : 0);
      tasks.add(task(network, random, examples, queries, labels));
    }
    return tasks;
  }

  static InnerSettings settings(Sequence network, Random random, int steps, boolean inductive) {
    Adaptation adaptation = Adaptation.of(0.01 + 0.04 * random.nextDouble());
    if (random.nextInt(4) == 0) {
      adaptation = adaptation.firstOrder();
    }
    if (random.nextInt(3) == 0) {
      List<String> names = new ArrayList<>(network.init(0).keySet());
      names.removeIf(name -> name.equals("classifier.bias") || random.nextBoolean());
      adaptation = adaptation.except(names.toArray(String[]::new));
    }
    return new InnerSettings(
        adaptation, steps, inductive, random.nextBoolean() ? 0 : 0.1, random.nextInt(3) == 0);
  }
}
