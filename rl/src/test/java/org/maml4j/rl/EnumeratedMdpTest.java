package org.maml4j.rl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.math3.util.MathArrays;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.Learner;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.rl.internal.Recordings;

/** Two states, two actions and three steps: few enough trajectories to weigh each by its chance. */
class EnumeratedMdpTest {
  private static final double[][] REWARD = {{1, -0.5}, {0.2, 2}};

  /** The chance of landing in state 1, by state and action. */
  private static final double[][] TO_SECOND = {{0.1, 0.8}, {0.6, 0.3}};

  private static final int HORIZON = 3;
  private static final int PATHS = 32;
  private static final double RATE = 0.7;
  private static final Environment.Actions ACTIONS = Environment.Actions.discrete(2);

  /** Logits by state and action. */
  private record Logits() implements Network {
    @Override
    public Map<String, PlainArray> init(long seed) {
      return Map.of("logits", PlainArray.of(new Random(seed).doubles(4, -1, 1).toArray(), 2, 2));
    }

    @Override
    public NDArray body(Parameters parameters, NDArray x, Context context) {
      return x.matMul(parameters.get("logits"));
    }
  }

  private static double chance(double[] logits, int state, int action) {
    return 1 / (1 + Math.exp(logits[2 * state + 1 - action] - logits[2 * state + action]));
  }

  /** The expected return, by dynamic programming. */
  private static double value(double[] logits, int state, int left) {
    double sum = 0;
    for (int a = 0; a < 2 && left > 0; a++) {
      double p = TO_SECOND[state][a];
      double later = p * value(logits, 1, left - 1) + (1 - p) * value(logits, 0, left - 1);
      sum += chance(logits, state, a) * (REWARD[state][a] + later);
    }
    return sum;
  }

  private static double[] slopes(ToDoubleFunction<double[]> f, double[] at) {
    double h = 1e-4;
    double[] slopes = new double[at.length];
    Arrays.setAll(
        slopes,
        i -> (f.applyAsDouble(moved(at, i, h)) - f.applyAsDouble(moved(at, i, -h))) / (2 * h));
    return slopes;
  }

  private static double[] moved(double[] at, int index, double by) {
    double[] moved = at.clone();
    moved[index] += by;
    return moved;
  }

  private static double lossAfterTheExactStep(double[] logits) {
    double[] adapted = slopes(x -> value(x, 0, HORIZON), logits);
    Arrays.setAll(adapted, i -> logits[i] + RATE * adapted[i]);
    return -value(adapted, 0, HORIZON);
  }

  /** Every trajectory once, with its returns to the end weighed by its chance. */
  private static Likelihood everyTrajectory(Learner learner) {
    double[] logits = learner.parameters().toPlain().get("logits").toDoubles();
    int steps = PATHS * HORIZON;
    double[] seen = new double[2 * steps];
    double[] actions = new double[steps];
    double[] weighted = new double[steps];
    for (int path = 0; path < PATHS; path++) {
      double chance = 1;
      int first = path * HORIZON;
      for (int t = 0, state = 0; t < HORIZON; t++) {
        int action = path >> (2 * t) & 1;
        int next = path >> (2 * t + 1) & 1;
        seen[2 * (first + t) + state] = 1;
        actions[first + t] = action;
        chance *= chance(logits, state, action);
        chance *= t == HORIZON - 1 ? 1 : Math.abs(1 - next - TO_SECOND[state][action]);
        for (int before = 0; before <= t; before++) {
          weighted[first + before] += REWARD[state][action];
        }
        state = next;
      }
      for (int t = 0; t < HORIZON; t++) {
        weighted[first + t] *= chance * steps;
      }
    }
    int[] lengths = IntStream.generate(() -> HORIZON).limit(PATHS).toArray();
    return new Rollouts(new Recordings(ACTIONS, lengths, seen, seen, actions, actions), weighted)
        .under(learner);
  }

  private static double[] metaGradient(long seed, Function<Likelihood, NDArray> inner) {
    Policy policy = new Policy(new Logits(), ACTIONS);
    try (Maml maml =
            Maml.builder(policy, Adaptation.of(RATE))
                .seed(seed)
                .precision(DataType.FLOAT64)
                .build();
        Learner learner = maml.clone()) {
      learner.adapt(inner.apply(everyTrajectory(learner)));
      return learner
          .metaGradient(everyTrajectory(learner).policyGradientLoss())
          .toPlain()
          .get("logits")
          .toDoubles();
    }
  }

  @Property(tries = 10, seed = "1")
  void dicesExpectedMetaGradientIsTheExactOneAndTheOthersAreBiased(@ForAll long seed) {
    double[] exact =
        slopes(
            EnumeratedMdpTest::lossAfterTheExactStep,
            new Logits().init(seed).get("logits").toDoubles());

    assertThat(metaGradient(seed, Likelihood::diceLoss)).containsExactly(exact, within(1e-7));
    assertThat(MathArrays.distance(metaGradient(seed, Likelihood::lowVarianceLoss), exact))
        .isGreaterThan(1e-4);
    assertThat(MathArrays.distance(metaGradient(seed, Likelihood::policyGradientLoss), exact))
        .isGreaterThan(1e-4);
  }
}
