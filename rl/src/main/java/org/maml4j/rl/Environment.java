package org.maml4j.rl;

import java.util.Random;
import org.maml4j.internal.Require;

/**
 * A family of tasks, in Gymnasium's terms. It keeps no state, and is called from many threads. Draw
 * only from the generators that are handed in, and a run repeats to the bit.
 */
public interface Environment {
  /** Returns how many numbers an observation has. */
  int observations();

  /** Returns what a policy can do. */
  Actions actions();

  /** Draws a task. Each rollout of one task gets a new instance, from an equal generator. */
  Instance create(Random task);

  /** One task, for one episode. */
  interface Instance {
    /** Starts the episode, and returns the first observation. */
    double[] reset(Random random);

    /**
     * Takes an action.
     *
     * @param action as it was drawn, and so not clipped; a discrete one is its number alone
     */
    Step step(double[] action, Random random);
  }

  /**
   * What an action led to.
   *
   * @param terminated whether the task has ended, as at its goal
   * @param truncated whether time is up. A return counts no reward after either
   */
  @SuppressWarnings("ArrayRecordComponent") // It is copied at once, and never compared.
  record Step(double[] observation, double reward, boolean terminated, boolean truncated) {}

  /** A choice of one among {@code size}, or else {@code size} real numbers. */
  record Actions(int size, boolean isDiscrete) {
    /** Checks the size. */
    public Actions {
      Require.positive("The size of an environment's actions", size);
    }

    /** Returns the choice among the numbers 0 … {@code count} − 1. */
    public static Actions discrete(int count) {
      return new Actions(count, true);
    }

    /** Returns so many real numbers. */
    public static Actions continuous(int size) {
      return new Actions(size, false);
    }
  }
}
