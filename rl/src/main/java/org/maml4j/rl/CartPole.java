package org.maml4j.rl;

import java.util.Arrays;
import java.util.Random;

/**
 * The cart and pole of Barto, Sutton and Anderson (1983), with hidden physics: the pole's length
 * and mass and the push are each from half to twice the usual, and the motor is wired either way
 * round. Each step earns 1, until the pole leans by 12°, the cart is 2.4 away, or 100 steps have
 * passed.
 */
public record CartPole() implements Environment {
  private static final double GRAVITY = 9.8;
  private static final double SECONDS = 0.02;

  @Override
  public int observations() {
    return 4;
  }

  @Override
  public Actions actions() {
    return Actions.discrete(2);
  }

  private static double factor(Random task) {
    return StrictMath.pow(2, 2 * task.nextDouble() - 1);
  }

  @Override
  public Instance create(Random task) {
    double halfLength = 0.5 * factor(task);
    double pole = 0.1 * factor(task);
    double push = (task.nextBoolean() ? 10 : -10) * factor(task);
    // The cart's position and speed, then the pole's angle and its speed.
    double[] state = new double[4];
    return new Instance() {
      private int steps;

      @Override
      public double[] reset(Random random) {
        Arrays.setAll(state, unused -> 0.1 * random.nextDouble() - 0.05);
        return state;
      }

      @Override
      public Step step(double[] action, Random random) {
        double sin = StrictMath.sin(state[2]);
        double cos = StrictMath.cos(state[2]);
        double share = pole / (1 + pole); // The cart's mass is 1.
        double pull =
            (2 * action[0] - 1) * push / (1 + pole)
                + share * halfLength * state[3] * state[3] * sin;
        double turning =
            (GRAVITY * sin - cos * pull) / (halfLength * (4.0 / 3 - share * cos * cos));
        double[] rates = {state[1], pull - share * halfLength * turning * cos, state[3], turning};
        Arrays.setAll(state, i -> state[i] + SECONDS * rates[i]);
        boolean fallen = Math.abs(state[0]) > 2.4 || Math.abs(state[2]) > Math.toRadians(12);
        return new Step(state, 1, fallen, ++steps == 100);
      }
    };
  }
}
