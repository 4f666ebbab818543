package org.maml4j.rl.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.types.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.kernels.internal.ScalarKernels;
import org.maml4j.rl.Environment;
import org.maml4j.rl.MamlPg;
import org.maml4j.rl.MamlTrpo;
import org.maml4j.rl.Navigation;
import org.maml4j.rl.Policy;
import org.maml4j.rl.PolicyBatch;
import org.maml4j.rl.PolicyMethod;
import org.maml4j.rl.Promp;

/** On fixed trajectories, against what {@code src/test/python/pytorch_surrogates.py} computed. */
@ParameterizedClass
@ValueSource(strings = {"categorical", "gaussian"})
class SurrogatesTest {
  private static final Map<String, PlainArray> TORCH =
      Safetensors.read(Path.of("src/test/resources/pytorch.safetensors")).tensors();
  private static final double RATE = 0.1;

  private final String kind;
  private final Policy policy;
  private final List<List<Trials.Stage>> tasks = new ArrayList<>();

  SurrogatesTest(String kind) {
    this.kind = kind;
    policy =
        new Policy(Policy.layers(2, 5, 3), new Environment.Actions(3, kind.equals("categorical")));
    for (int task = 0; task < 2; task++) {
      List<Trials.Stage> stages = new ArrayList<>();
      double[] weights = torch("weights");
      for (int step = 0; step < 3; step++) {
        String at = task + "." + step + ".";
        Recordings played =
            new Recordings(
                policy.actions(),
                new int[] {40, 25, 33, 50},
                torch(at + "observations"),
                torch(at + "distributions"),
                torch(at + "actions"),
                torch(at + "rewards"));
        stages.add(new Trials.Stage(weights, played, new TrialSettings(2, RATE, 2, 1, 0.95, 0.9)));
        weights = trials(new MamlTrpo(0.01), null).adapted(stages.get(step), RATE);
      }
      tasks.add(stages);
    }
  }

  private double[] torch(String name) {
    return TORCH.get(kind + "." + name).toDoubles();
  }

  private Trials trials(PolicyMethod method, DensePolicy dense) {
    return new Trials(
        method, policy, new Navigation(), FlatWeights.of(policy, DataType.FLOAT64), dense);
  }

  private double[] mean(Function<List<Trials.Stage>, double[]> answer) {
    double[] first = answer.apply(tasks.get(0));
    double[] second = answer.apply(tasks.get(1));
    return IntStream.range(0, first.length).mapToDouble(i -> (first[i] + second[i]) / 2).toArray();
  }

  @Test
  void theAdvantagesArePyTorchs() {
    assertThat(tasks.get(1).get(2).rollouts().advantages())
        .containsExactly(torch("1.2.advantages"), within(1e-8));
  }

  @Test
  void eachSurrogatesDivergenceAndGradientArePyTorchsAwayFromTheWeightsThatPlayed() {
    Map.of(
            "maml-trpo",
            new MamlTrpo(0.01),
            "lvc",
            new MamlPg(false),
            "dice",
            new MamlPg(true),
            "promp",
            new Promp(5, 0.3, 0.5))
        .forEach(
            (name, method) ->
                assertThat(
                        mean(
                            stages ->
                                trials(method, null).judge(stages, torch("moved"), RATE, true)))
                    .as(name)
                    .containsExactly(torch(name), within(1e-8)));
  }

  @Test
  void theTrpoStepIsPyTorchs() {
    Fixed batch = new Fixed(trials(new MamlTrpo(0.01), null));
    assertThat(batch.fisherProduct(batch.gradient()))
        .containsExactly(torch("fisher"), within(1e-8));

    new MamlTrpo(0.01).update(batch);

    assertThat(batch.weights()).containsExactly(torch("stepped"), within(1e-8));
  }

  @Test
  void ourKernelsGiveTheSameFisherProductAndActions() {
    DensePolicy dense = new DensePolicy(policy, new ScalarKernels());
    Fixed batch = new Fixed(trials(new MamlTrpo(0.01), dense));

    assertThat(batch.fisherProduct(batch.gradient()))
        .containsExactly(torch("fisher"), within(1e-5));
    double[] drawn = dense.actor(torch("weights")).apply(torch("0.0.observations"));
    double[] expected = torch("0.0.distributions");
    // PyTorch's logits are shifted, so compare differences within a row.
    for (int i = 0; i < drawn.length; i++) {
      int first = kind.equals("categorical") ? i - i % 3 : 0;
      assertThat(drawn[i] - drawn[first]).isCloseTo(expected[i] - expected[first], within(1e-5));
    }
  }

  private final class Fixed implements PolicyBatch {
    private final Trials trials;
    private double[] weights = torch("weights");

    Fixed(Trials trials) {
      this.trials = trials;
    }

    @Override
    public double[] weights() {
      return weights;
    }

    @Override
    public void moveTo(double[] next) {
      weights = next;
    }

    @Override
    public double[] gradient() {
      return Arrays.stream(mean(stages -> trials.judge(stages, weights, RATE, true)))
          .skip(2)
          .toArray();
    }

    @Override
    public Check check() {
      double[] figures = mean(stages -> trials.judge(stages, weights, RATE, false));
      return new Check(figures[0], figures[1]);
    }

    @Override
    public double[] fisherProduct(double[] vector) {
      return mean(stages -> trials.fisherProduct(stages, vector, RATE));
    }

    @Override
    public void descend() {
      throw new AssertionError("TRPO has no optimizer.");
    }
  }
}
