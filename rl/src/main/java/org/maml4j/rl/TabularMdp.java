package org.maml4j.rl;

import java.util.Arrays;
import java.util.Random;

/**
 * Random decision processes of 10 states and 5 actions (Duan et al., 2016). Transitions are flat
 * Dirichlet, and a reward is N(m, 1), with m drawn from N(1, 1) for each state and action. An
 * episode is 10 steps from the first state, and sees its state one-hot.
 */
public record TabularMdp() implements Environment {
  private static final int STATES = 10;
  private static final int ACTIONS = 5;

  @Override
  public int observations() {
    return STATES;
  }

  @Override
  public Actions actions() {
    return Actions.discrete(ACTIONS);
  }

  @Override
  public Instance create(Random task) {
    // A seed for each state and action, so that only those which are visited are drawn.
    long[] seeds = new long[STATES * ACTIONS];
    Arrays.setAll(seeds, unused -> task.nextLong());
    return new Instance() {
      private int state;
      private int steps;

      @Override
      public double[] reset(Random random) {
        return seen();
      }

      private double[] seen() {
        double[] oneHot = new double[STATES];
        oneHot[state] = 1;
        return oneHot;
      }

      @Override
      public Step step(double[] action, Random random) {
        Random pair = new Random(seeds[state * ACTIONS + (int) action[0]]);
        double reward = 1 + pair.nextGaussian() + random.nextGaussian();
        // The gaps between sorted uniform numbers are flat Dirichlet.
        double place = random.nextDouble();
        state = 0;
        for (int cut = 1; cut < STATES; cut++) {
          state += pair.nextDouble() < place ? 1 : 0;
        }
        return new Step(seen(), reward, false, ++steps == 10);
      }
    };
  }
}
