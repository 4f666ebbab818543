package org.maml4j.rl;

import java.util.Random;

/**
 * The MAML paper's 2D navigation, as its code has it. A point starts at the origin and sees only
 * its position. It moves by a tenth of the action, at most 0.1 along each axis, and its reward is
 * minus its distance from a hidden goal in [−0.5, 0.5]². It ends within 0.01, or after 100 steps.
 */
public record Navigation() implements Environment {
  @Override
  public int observations() {
    return 2;
  }

  @Override
  public Actions actions() {
    return Actions.continuous(2);
  }

  /** Returns the goal of the task that this generator gives. */
  public static double[] goal(Random task) {
    return new double[] {task.nextDouble() - 0.5, task.nextDouble() - 0.5};
  }

  @Override
  public Instance create(Random task) {
    double[] goal = goal(task);
    double[] position = new double[2];
    return new Instance() {
      private int steps;

      @Override
      public double[] reset(Random random) {
        return position;
      }

      @Override
      public Step step(double[] action, Random random) {
        for (int axis = 0; axis < 2; axis++) {
          position[axis] += 0.1 * Math.max(-1, Math.min(1, action[axis]));
        }
        double x = position[0] - goal[0];
        double y = position[1] - goal[1];
        boolean arrived = Math.abs(x) < 0.01 && Math.abs(y) < 0.01;
        return new Step(position, -Math.sqrt(x * x + y * y), arrived, ++steps == 100);
      }
    };
  }
}
