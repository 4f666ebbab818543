package org.maml4j.rl;

import java.util.Arrays;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.PlainArray;
import org.maml4j.rl.internal.Advantages;
import org.maml4j.rl.internal.EpisodePlayer;
import org.maml4j.rl.internal.Recordings;
import org.maml4j.rl.internal.TorchActor;

/**
 * Episodes that a policy played on one task, with an advantage for each step. They never change.
 *
 * <pre>{@code
 * Rollouts before = Rollouts.collect(learner, environment, task, seed, 20);
 * learner.adapt(before.under(learner).policyGradientLoss());
 * }</pre>
 */
public final class Rollouts {
  static final double DISCOUNT = 0.99;

  private final Recordings recordings;
  private final double[] advantages;

  /**
   * Takes episodes with their advantages.
   *
   * @hidden only runs make them so
   */
  @SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden on constructors.
  public Rollouts(Recordings recordings, double[] advantages) {
    this.recordings = recordings;
    this.advantages = advantages;
  }

  /**
   * Plays episodes with the current weights of a {@link Policy}'s learner. They follow from those
   * and the arguments alone. The advantages are those of {@code discounted(0.99, 1)}.
   *
   * @param task any number, which picks the task
   * @param seed of the actions and of the environment's chance
   */
  public static Rollouts collect(
      Learner learner, Environment environment, long task, long seed, int count) {
    try (TorchActor actor = new TorchActor(learner, environment.observations())) {
      Recordings played = new EpisodePlayer(environment).play(actor, task, seed, count);
      return new Rollouts(played, Advantages.of(played, DISCOUNT, 1));
    }
  }

  /**
   * Returns these with generalised advantages over a linear baseline of the observation and the
   * time, standardised within the batch.
   */
  public Rollouts discounted(double discount, double lambda) {
    if (!(discount >= 0 && discount <= 1 && lambda >= 0 && lambda <= 1)) {
      throw new InputException(
          "The discount and lambda must be from 0 to 1, but are %s and %s."
              .formatted(discount, lambda));
    }
    return new Rollouts(recordings, Advantages.of(recordings, discount, lambda));
  }

  /** Returns these with advantages of your own, one for each step. */
  public Rollouts withAdvantages(double[] own) {
    if (own.length != advantages.length) {
      throw new InputException(
          "There are %d steps, but %d advantages. Give one for each."
              .formatted(advantages.length, own.length));
    }
    return new Rollouts(recordings, own.clone());
  }

  /** Returns each episode's number of steps. Arrays of steps have one episode after another. */
  public int[] lengths() {
    return recordings.lengths().clone();
  }

  /** Returns {@code [step, number]}: what the policy saw before it acted. */
  public PlainArray observations() {
    return recordings.rows(recordings.observations());
  }

  /** Returns each step's reward. */
  public double[] rewards() {
    return recordings.rewards().clone();
  }

  /** Returns each step's advantage. */
  public double[] advantages() {
    return advantages.clone();
  }

  /** Returns the mean over the episodes of their undiscounted returns. */
  public double meanReturn() {
    return Arrays.stream(recordings.rewards()).sum() / recordings.lengths().length;
  }

  /** Runs a learner's policy on the observations, at its current weights. */
  public Likelihood under(Learner learner) {
    return new Likelihood(learner, recordings, advantages);
  }
}
