package org.maml4j.rl.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.internal.Require;
import org.maml4j.internal.Seeds;
import org.maml4j.internal.Softmax;
import org.maml4j.rl.Environment;

/** Plays episodes of one task side by side, so that a policy gets their observations at once. */
public final class EpisodePlayer {
  private static final int MOST_STEPS = 10_000;

  private final Environment environment;
  private final Environment.Actions space;
  private final int size;

  /** One episode so far. */
  private static final class Playing {
    final Environment.Instance instance;
    final Random random;
    final DoubleStream.Builder observations = DoubleStream.builder();
    final DoubleStream.Builder distributions = DoubleStream.builder();
    final DoubleStream.Builder actions = DoubleStream.builder();
    final DoubleStream.Builder rewards = DoubleStream.builder();
    double[] seen = {};
    int steps;

    Playing(Environment.Instance instance, Random random) {
      this.instance = instance;
      this.random = random;
    }
  }

  /** Plays in this environment. */
  public EpisodePlayer(Environment environment) {
    this.environment = environment;
    this.space = environment.actions();
    this.size = Require.positive("The size of an observation", environment.observations());
  }

  /** Returns the generator that a task is drawn from. */
  public static Random generator(long task) {
    return new Random(Seeds.generator(task, "task").nextLong());
  }

  /**
   * Plays to the end. Each episode has a generator of its own, so none depends on the others.
   *
   * @param actor maps observations to distributions, both with a row for each episode
   */
  public Recordings play(UnaryOperator<double[]> actor, long task, long seed, int count) {
    List<Playing> all = new ArrayList<>();
    for (int i = 0; i < Require.positive("The number of rollouts", count); i++) {
      Random random = new Random(Seeds.generator(seed, "rollout", task, i).nextLong());
      Playing episode = new Playing(environment.create(generator(task)), random);
      episode.seen = checked(episode.instance.reset(random), 0);
      all.add(episode);
    }
    for (List<Playing> open = all; !open.isEmpty(); ) {
      double[] observations = new double[open.size() * size];
      for (int i = 0; i < open.size(); i++) {
        System.arraycopy(open.get(i).seen, 0, observations, i * size, size);
      }
      double[] distributions = actor.apply(observations);
      int width = distributions.length / open.size();
      List<Playing> next = new ArrayList<>();
      for (int i = 0; i < open.size(); i++) {
        if (step(open.get(i), Arrays.copyOfRange(distributions, i * width, (i + 1) * width))) {
          next.add(open.get(i));
        }
      }
      open = next;
    }
    return new Recordings(
        space,
        all.stream().mapToInt(episode -> episode.steps).toArray(),
        joined(all, episode -> episode.observations),
        joined(all, episode -> episode.distributions),
        joined(all, episode -> episode.actions),
        joined(all, episode -> episode.rewards));
  }

  private static double[] joined(List<Playing> all, Function<Playing, DoubleStream.Builder> part) {
    return all.stream().flatMapToDouble(episode -> part.apply(episode).build()).toArray();
  }

  /** Takes one action, and tells whether the episode goes on. */
  private boolean step(Playing episode, double[] distribution) {
    double[] action = draw(distribution, episode.random);
    append(episode.observations, episode.seen);
    append(episode.distributions, distribution);
    append(episode.actions, action);
    int number = ++episode.steps;
    Environment.Step step = episode.instance.step(action, episode.random);
    if (step == null) {
      throw fault(number, "null", "Return a Step");
    } else if (!Double.isFinite(step.reward())) {
      throw fault(number, "the reward " + step.reward(), "Keep rewards finite");
    }
    episode.seen = checked(step.observation(), number);
    episode.rewards.add(step.reward());
    boolean ended = step.terminated() || step.truncated();
    if (!ended && number == MOST_STEPS) {
      throw fault(number, "no end", "Set terminated or truncated by then");
    }
    return !ended;
  }

  private static void append(DoubleStream.Builder to, double[] values) {
    for (double value : values) {
      to.add(value);
    }
  }

  private double[] draw(double[] distribution, Random random) {
    int count = space.size();
    if (distribution.length != (space.isDiscrete() ? count : 2 * count)) {
      throw new InputException(
          "The policy is for other actions than those of %s. Build it with Policy.of(environment, width)."
              .formatted(name()));
    }
    double[] action = new double[space.isDiscrete() ? 1 : count];
    if (space.isDiscrete()) {
      double[] p = Softmax.of(distribution);
      double left = random.nextDouble() - p[0];
      while (left >= 0 && action[0] < count - 1) {
        left -= p[(int) ++action[0]];
      }
    } else {
      Arrays.setAll(
          action,
          i -> distribution[i] + StrictMath.exp(distribution[count + i]) * random.nextGaussian());
    }
    if (!isFinite(distribution) || !isFinite(action)) {
      throw new DivergedException(
          "The policy's actions stopped being finite. Lower --fast-lr or the outer step.");
    }
    return action;
  }

  private static boolean isFinite(double[] values) {
    for (double value : values) {
      if (!Double.isFinite(value)) {
        return false;
      }
    }
    return true;
  }

  private double[] checked(double @Nullable [] observation, int step) {
    if (observation == null || observation.length != size) {
      String got =
          observation == null
              ? "no observation"
              : "an observation of " + observation.length + " numbers";
      throw fault(step, got, "Give as many as observations() says, which is " + size);
    } else if (!isFinite(observation)) {
      throw fault(step, "an observation that is not finite", "Keep observations finite");
    }
    return observation.clone();
  }

  private InputException fault(int step, String what, String remedy) {
    return new InputException(
        "The environment %s gave %s at %s. %s."
            .formatted(name(), what, step == 0 ? "reset" : "step " + step, remedy));
  }

  private String name() {
    Class<?> type = environment.getClass();
    return type.isAnonymousClass() ? type.getName() : type.getSimpleName();
  }
}
