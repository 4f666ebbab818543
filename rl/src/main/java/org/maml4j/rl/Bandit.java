package org.maml4j.rl;

import java.util.Random;
import java.util.stream.DoubleStream;

/**
 * Arms that pay 1 or 0, each with a hidden probability that is uniform in [0, 1] (Duan et al.,
 * 2016). A rollout is one pull, so its mean return is the probability of a win.
 */
public record Bandit(int arms) implements Environment {
  @Override
  public int observations() {
    return 1;
  }

  @Override
  public Actions actions() {
    return Actions.discrete(arms);
  }

  @Override
  public Instance create(Random task) {
    double[] chances = DoubleStream.generate(task::nextDouble).limit(arms).toArray();
    return new Instance() {
      @Override
      public double[] reset(Random random) {
        return new double[] {1};
      }

      @Override
      public Step step(double[] action, Random random) {
        return new Step(
            reset(random), random.nextDouble() < chances[(int) action[0]] ? 1 : 0, true, false);
      }
    };
  }
}
