package org.maml4j.internal.fused;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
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
import org.maml4j.internal.layers.Masking;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.simd.SimdLoop;
import org.maml4j.internal.tape.RandomLayers;
import org.maml4j.kernels.internal.ScalarKernels;
import org.maml4j.layers.Initializer;

class SimdLoopTest {
  private static final Initializer ANY = Initializer.constant(0);

  @Property(tries = 30, seed = "4", shrinking = ShrinkingMode.OFF)
  void equalsAutogradOnResidualSumsAndLoneLayers(
      @ForAll long seed, @ForAll @IntRange(max = 2) int steps, @ForAll boolean inductive) {
    Random random = new Random(seed);
    Sequence network = (Sequence) RandomLayers.draw(random);
    List<Operation> body =
        network.stages().stream()
            .map(layer -> layer.replacing(part -> part instanceof Masking ? Fixed.RELU : part))
            .toList();
    assertEqualsAutograd(
        new Sequence(
            network.input(), body, new Dense("classifier", network.classifier().inputs(), 3, ANY)),
        random,
        steps,
        inductive);
  }

  private static void assertEqualsAutograd(
      Sequence network, Random random, int steps, boolean inductive) {
    boolean labels = random.nextInt(4) > 0;
    List<Task> tasks = new ArrayList<>();
    for (int i = random.nextInt(2); i >= 0; i--) {
      tasks.add(
          FusedLoopTest.task(
              network, random, 4 + random.nextInt(4), 4 + random.nextInt(3), labels));
    }
    InnerSettings settings = FusedLoopTest.settings(network, random, steps, inductive);
    Problem problem = new Problem(network, Problem.weights(network, random), tasks);
    assertThat(problem.errorOf(new ScalarKernels(), settings))
        .as("%s%n%s", network, settings)
        .isLessThan(1e-4);
  }

  @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF)
  void refusesAnyOrderOfLayersOrEqualsAutogradOnIt(
      @ForAll long seed, @ForAll @IntRange(max = 3) int steps, @ForAll boolean inductive) {
    Random random = new Random(seed);
    Sequence network = RandomNetwork.draw(random);
    boolean refused =
        SimdLoop.obstacle(network, new InnerSettings(Adaptation.of(1), 1, false, 0)).isPresent();
    Statistics.collect(
        refused ? "refused" : "from " + network.stages().get(0).getClass().getSimpleName());
    Statistics.coverage(
        cases ->
            List.of("refused", "from Convolution", "from Dense", "from Fixed")
                .forEach(kind -> cases.check(kind).count(count -> count >= 5)));
    if (!refused) {
      assertEqualsAutograd(network, random, steps, inductive);
    }
  }

  @Property(tries = 40, seed = "2", shrinking = ShrinkingMode.OFF)
  void equalsAutogradWhereThereAreMoreFeaturesThanExamples(
      @ForAll long seed, @ForAll @IntRange(max = 3) int steps, @ForAll boolean inductive) {
    Random random = new Random(seed);
    int features = 20 + random.nextInt(130);
    int width = 3 + random.nextInt(40);
    List<Operation> body = new ArrayList<>(List.of(new Dense("0.linear", features, width, ANY)));
    if (random.nextBoolean()) {
      body.add(new Norm("0.norm", width, 1e-3, ANY));
    }
    body.add(Fixed.RELU);
    assertEqualsAutograd(
        new Sequence(new Shape(features), body, new Dense("classifier", width, 3, ANY)),
        random,
        steps,
        inductive);
  }

  @Property(tries = 24, seed = "3", shrinking = ShrinkingMode.OFF)
  void equalsAutogradOnStacksOfConvolutions(
      @ForAll long seed, @ForAll @IntRange(max = 2) int steps, @ForAll boolean inductive) {
    Random random = new Random(seed);
    Shape input = new Shape(1 + random.nextInt(3), 8 + random.nextInt(8), 8 + random.nextInt(8));
    List<Operation> body = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      int stride = 1 + random.nextInt(2);
      int width = 2 + random.nextInt(3);
      int size = random.nextInt(5) == 0 ? 1 : 3;
      body.add(
          new Convolution(
              i + ".conv",
              (int) Operation.output(body, input).head(),
              width,
              size,
              stride,
              true,
              ANY));
      if (i == 0 || random.nextInt(5) > 0) {
        body.addAll(List.of(new Norm(i + ".norm", width, 1e-2, ANY), Fixed.RELU));
        if (stride == 1 && random.nextBoolean()) {
          body.add(Fixed.MAX_POOL);
        }
      }
    }
    body.add(random.nextBoolean() ? Fixed.FLATTEN : Fixed.SPATIAL_MEAN);
    Dense head = new Dense("classifier", (int) Operation.output(body, input).head(), 3, ANY);
    assertEqualsAutograd(new Sequence(input, body, head), random, steps, inductive);
  }
}
