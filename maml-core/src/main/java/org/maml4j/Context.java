package org.maml4j;

import ai.djl.ndarray.NDArray;
import org.maml4j.internal.Seeds;
import org.maml4j.internal.torch.Script;

/**
 * What a forward pass needs besides parameters and inputs, so that a {@link Network} hides no
 * state: training or not, the inner step, a random key, and which examples to normalise with.
 */
public final class Context {
  private static final Script SCRIPT =
      Script.of(
          """
          def by_batch(x: Tensor, scale: Tensor, shift: Tensor, eps: float) -> Tensor:
            return torch.batch_norm(x, scale, shift, None, None, True, 0.0, eps, True)

          def by_rows(x: Tensor, scale: Tensor, shift: Tensor, eps: float, rows: int) -> Tensor:
            z = x.reshape([x.size(0), x.size(1), -1])
            variance, mean = torch.var_mean(z[:rows], [0, 2], False, True)
            gain = scale.unsqueeze(1) * torch.rsqrt(variance + eps)
            return ((z - mean) * gain + shift.unsqueeze(1)).view_as(x)
          """);

  private final boolean training;
  private final long key;
  private final int step;
  private final long supportRows;

  private Context(boolean training, long key, int step, long supportRows) {
    this.training = training;
    this.key = key;
    this.step = step;
    this.supportRows = supportRows;
  }

  /** Returns a context for meta-training, whose randomness follows from the key. */
  public static Context training(long key) {
    return new Context(true, key, 0, 0);
  }

  /** Returns a context for testing, in which layers such as dropout do nothing. */
  public static Context testing() {
    return new Context(false, 0, 0, 0);
  }

  /**
   * Returns the context of one forward pass.
   *
   * @param pass how many passes came before at these weights
   * @param supportRows how many leading examples give the statistics; 0 for all
   */
  Context forPass(int pass, int step, long supportRows) {
    int total = this.step + step;
    return new Context(
        training, Seeds.generator(key, "pass", total, pass).nextLong(), total, supportRows);
  }

  /** Returns the context for a learner whose starting weights are already this many steps on. */
  public Context afterSteps(int steps) {
    return new Context(training, key, step + steps, supportRows);
  }

  /** Tells whether this pass is part of meta-training. */
  public boolean isTraining() {
    return training;
  }

  /** Returns how many inner steps led to the parameters of this pass. */
  public int step() {
    return step;
  }

  /** Returns a seed that is the same whenever this pass is repeated, for a layer's random mask. */
  public long seed(String layer) {
    return Seeds.generator(key, layer).nextLong();
  }

  /**
   * Batch normalisation of {@code [example, channel, …]}. The statistics are the batch's own or, in
   * an inductive pass, the support set's; the gradient flows through them in both cases.
   */
  public NDArray normalize(NDArray x, NDArray scale, NDArray shift, double epsilon) {
    return supportRows == 0
        ? SCRIPT.call(x.getManager(), "by_batch", x, scale, shift, epsilon).head()
        : SCRIPT.call(x.getManager(), "by_rows", x, scale, shift, epsilon, supportRows).head();
  }
}
