package org.maml4j.rl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.math3.stat.StatUtils;
import org.junit.jupiter.api.Test;
import org.maml4j.InputException;
import org.maml4j.rl.internal.EpisodePlayer;
import org.maml4j.rl.internal.Recordings;

class EnvironmentsTest {
  /** Plays one fixed distribution. */
  private static Recordings play(
      Environment environment, long task, int count, double... distribution) {
    UnaryOperator<double[]> actor =
        seen ->
            IntStream.range(0, seen.length / environment.observations() * distribution.length)
                .mapToDouble(i -> distribution[i % distribution.length])
                .toArray();
    return new EpisodePlayer(environment).play(actor, task, 0, count);
  }

  private static double meanReturn(Environment environment, double... distribution) {
    return LongStream.range(0, 3000)
        .mapToDouble(
            task -> Arrays.stream(play(environment, task, 1, distribution).rewards()).sum())
        .average()
        .orElseThrow();
  }

  @Test
  void policiesThatKnowNothingEarnWhatTheDefinitionsSay() {
    // The mean distance from a unit square's centre is (√2 + asinh 1) / 6.
    assertThat(meanReturn(new Navigation(), 0, 0, -50, -50)).isCloseTo(-38.26, within(0.8));
    assertThat(meanReturn(new Bandit(3), 0, 0, 0)).isCloseTo(0.5, within(0.03));
    assertThat(meanReturn(new TabularMdp(), 0, 0, 0, 0, 0)).isCloseTo(10, within(0.3));
  }

  @Test
  void navigationMovesByATenthOfTheClippedAction() {
    assertThat(Arrays.copyOf(play(new Navigation(), 1, 1, 0.5, -3, -50, -50).observations(), 6))
        .containsExactly(new double[] {0, 0, 0.05, -0.1, 0.1, -0.2}, within(1e-12));
  }

  @Test
  void aCartThatIsPushedOneWayDropsItsPoleTheOtherWay() {
    for (long task = 0; task < 20; task++) {
      Recordings played = play(new CartPole(), task, 1, 0, 50);
      double[] last =
          Arrays.copyOfRange(played.observations(), 4 * played.steps() - 4, 4 * played.steps());

      assertThat(played.steps()).isBetween(4, 25);
      assertThat(last[1] * last[2]).isNegative();
    }
  }

  @Property(tries = 20, seed = "1")
  void aRolloutDependsOnItsNumberAndNotOnTheOthers(@ForAll long task) {
    Recordings one = play(new CartPole(), task, 1, 0, 0);
    Recordings three = play(new CartPole(), task, 3, 0, 0);

    assertThat(three.observations()).startsWith(one.observations());
    assertThat(three.observations()[4 * one.steps()]).isNotEqualTo(one.observations()[0]);
  }

  @Test
  void actionsFollowTheirDistribution() {
    double[] arms = play(new Bandit(3), 0, 4000, 0, Math.log(2), Math.log(5)).actions();
    double[] moves = play(new Navigation(), 0, 40, 3, 3, Math.log(2), Math.log(2)).actions();

    assertThat(Arrays.stream(arms).filter(arm -> arm == 2).count() / 4000.0)
        .isCloseTo(5 / 8.0, within(0.03));
    assertThat(StatUtils.mean(moves)).isCloseTo(3, within(0.1));
    assertThat(StatUtils.variance(moves)).isCloseTo(4, within(0.25));
  }

  /** Is sound until its third step. */
  private record Faulty(double[] observation, double reward) implements Environment {
    @Override
    public int observations() {
      return 1;
    }

    @Override
    public Actions actions() {
      return Actions.discrete(1);
    }

    @Override
    public Instance create(Random task) {
      return new Instance() {
        private int steps;

        @Override
        public double[] reset(Random random) {
          return new double[1];
        }

        @Override
        public Step step(double[] action, Random random) {
          return ++steps < 3
              ? new Step(new double[1], 0, false, false)
              : new Step(observation, reward, false, false);
        }
      };
    }
  }

  @Test
  void aFaultyEnvironmentIsNamedWithTheStep() {
    Map.of(
            new Faulty(new double[2], 0), "an observation of 2 numbers at step 3",
            new Faulty(null, 0), "no observation at step 3",
            new Faulty(new double[] {Double.NaN}, 0), "an observation that is not finite at step 3",
            new Faulty(new double[1], Double.NEGATIVE_INFINITY), "the reward -Infinity at step 3",
            new Faulty(new double[1], 0), "no end at step 10000")
        .forEach(
            (environment, fault) ->
                assertThatThrownBy(() -> play(environment, 0, 1, 0))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("The environment Faulty gave " + fault));
  }
}
