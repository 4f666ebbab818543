package org.maml4j.internal.fused;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.maml4j.Adaptation;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.episodes.InnerLoop;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Dense;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.tape.AutogradEngine;
import org.maml4j.kernels.internal.ScalarKernels;
import org.maml4j.layers.Initializer;

/** Tasks with fewer ways than the head has outputs. */
class FewerWaysTest {
  private static final Initializer ANY = Initializer.constant(0);
  private static final int OUTPUTS = 19;

  private static Sequence network(boolean images, int outputs) {
    List<Operation> body =
        images
            ? List.of(
                new Convolution("0.conv", 1, 4, 3, 1, true, ANY),
                new Norm("0.norm", 4, 1e-2, ANY),
                Fixed.RELU,
                Fixed.SPATIAL_MEAN)
            : List.of(
                new Dense("0.linear", 30, 4, ANY), new Norm("0.norm", 4, 1e-2, ANY), Fixed.RELU);
    return new Sequence(
        images ? new Shape(1, 5, 5) : new Shape(30),
        body,
        new Dense("classifier", 4, outputs, ANY));
  }

  private static Task task(Sequence network, Random random, int ways, int support) {
    return Task.of(
            Problem.inputs(network, random, support),
            PlainArray.of(random.longs(support, 0, ways).toArray(), support),
            Problem.inputs(network, random, 5),
            PlainArray.of(random.longs(5, 0, ways).toArray(), 5))
        .withClasses(IntStream.range(0, ways).boxed().toList());
  }

  @Property(tries = 12, seed = "1", shrinking = ShrinkingMode.OFF)
  void allLoopsAgreeOnTasksOfMixedWays(
      @ForAll long seed,
      @ForAll @IntRange(max = 2) int steps,
      @ForAll boolean images,
      @ForAll boolean inductive) {
    Random random = new Random(seed);
    Sequence network = network(images, OUTPUTS);
    List<Task> tasks = new ArrayList<>();
    // Neighbours of one shape, with equal and with different ways.
    for (int ways : new int[] {3, 3, 2, OUTPUTS}) {
      tasks.add(task(network, random, ways, 6));
    }
    tasks.add(task(network, random, 17, 20));
    Problem problem = new Problem(network, Problem.weights(network, random), tasks);
    InnerSettings settings =
        FusedLoopTest.settings(network, random, steps, inductive).forWays(OUTPUTS);
    problem.assertLoopsAgree(settings);
    assertThat(problem.errorOf(new ScalarKernels(), settings)).isLessThan(1e-4);
    Problem.assertClose(
        problem.results(InnerLoop.tape(network, new AutogradEngine()), settings),
        problem.results(InnerLoop.autograd(network), settings));
  }

  @Example
  void theResultIsThatOfAHeadWithoutTheSurplusOutputs() {
    Random random = new Random(0);
    Sequence wide = network(false, OUTPUTS);
    Sequence narrow = network(false, 3);
    Map<String, PlainArray> weights = Problem.weights(wide, random);
    Map<String, PlainArray> first = new HashMap<>(weights);
    first.replaceAll(
        (name, all) -> name.startsWith("classifier") ? all.rows(new int[] {0, 1, 2}) : all);
    List<Task> tasks = List.of(task(wide, random, 3, 6));
    InnerSettings settings = new InnerSettings(Adaptation.of(0.3), 2, false, 0.1);
    Map<String, double[]> actual =
        new Problem(wide, weights, tasks)
            .results(InnerLoop.autograd(wide), settings.forWays(OUTPUTS));
    new Problem(narrow, first, tasks)
        .results(InnerLoop.autograd(narrow), settings)
        .forEach(
            (name, values) -> {
              int length =
                  name.startsWith("classifier") ? values.length / 3 * OUTPUTS : values.length;
              assertThat(actual.get(name))
                  .as(name)
                  .containsExactly(Arrays.copyOf(values, length), within(1e-12));
            });
  }

  @Example
  void everyOutputCountsUnlessATaskNamesFewerClassesThanTheHeadWasMadeFor() {
    Task named = task(network(false, 3), new Random(0), 3, 6);
    InnerSettings settings = new InnerSettings(Adaptation.of(0.1), 1, false, 0);
    assertThat(settings.forWays(5).outputsFor(named, 5)).isEqualTo(3);
    assertThat(settings.forWays(5).outputsFor(named.withClasses(List.of()), 5)).isEqualTo(5);
    assertThat(settings.forWays(3).outputsFor(named, 10)).isEqualTo(10);
    assertThat(settings.outputsFor(named, 5)).isEqualTo(5);
  }
}
