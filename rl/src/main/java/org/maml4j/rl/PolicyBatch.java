package org.maml4j.rl;

/**
 * A meta-batch's stored rollouts, as a function of the meta-parameters. Those are one vector, and
 * each answer is a mean over the tasks, wherever they are computed.
 */
public interface PolicyBatch {
  /**
   * How some weights do when they adapt afresh on the stored rollouts.
   *
   * @param loss the outer loss
   * @param divergence the mean KL from the adapted policies that played to the new ones
   */
  record Check(double loss, double divergence) {}

  /** Returns the current weights. */
  double[] weights();

  /** Replaces them. */
  void moveTo(double[] weights);

  /** Returns the outer loss's gradient at the current weights, through the inner steps. */
  double[] gradient();

  /** Judges the current weights. */
  Check check();

  /** Multiplies a vector by the Hessian of the divergence, at the weights that played. */
  double[] fisherProduct(double[] vector);

  /** Takes one step of the run's optimizer down the {@link #gradient}. */
  void descend();
}
