package org.maml4j.rl;

import ai.djl.ndarray.NDArray;
import java.util.List;
import java.util.function.Function;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.InputException;
import org.maml4j.TaskModel;
import org.maml4j.rl.internal.TrialSettings;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;

/**
 * A method that learns from rewards. A run plays a batch of rollouts before each inner step and one
 * after the last, and keeps them for the whole outer step. It keeps nothing between calls.
 */
public interface PolicyMethod extends Algorithm {
  /** Declares one for {@code --algorithm}, with the options that all such methods have. */
  static MethodSpec spec(String name, Function<MethodSpec.Request, PolicyMethod> factory) {
    return MethodSpec.of(name, factory::apply)
        .with(Trait.REWARDS, Trait.INNER_STEPS)
        .option(TrialSettings.DISCOUNT)
        .option(TrialSettings.LAMBDA);
  }

  /** Returns what an inner step goes down. */
  NDArray innerLoss(Likelihood batch);

  /**
   * Returns one task's outer loss: by default, the last batch's {@link Likelihood#ratioLoss}.
   *
   * @param batches each under the weights that the inner steps before it lead to
   */
  default NDArray outerLoss(List<Likelihood> batches) {
    return batches.get(batches.size() - 1).ratioLoss();
  }

  /** Takes the outer step: by default, one of the run's optimizer. */
  default void update(PolicyBatch tasks) {
    tasks.descend();
  }

  /**
   * Says that the inner loss is nothing but {@link Likelihood#policyGradientLoss}. A run may then
   * take Fisher products on its own kernels. By default it says no.
   */
  default boolean hasPlainInnerLoss() {
    return false;
  }

  @Override
  default TaskModel adapt(Episode episode) {
    throw new InputException(
        "This method learns from rewards, and cannot adapt on examples. Test it with eval.");
  }
}
