package org.maml4j.experiments;

import org.maml4j.PlainArray;

/**
 * A figure of your own for each task, which is averaged, logged and shown like the accuracy.
 *
 * <pre>{@code
 * Metric highest = (outputs, targets) -> Arrays.stream(outputs.toDoubles()).max().orElseThrow();
 * Experiments.train(config, listener, Map.of("highest_logit", highest));
 * }</pre>
 */
@FunctionalInterface
public interface Metric {
  /**
   * Measures a task's queries after adaptation, on the thread that started the run. A value that is
   * not finite is left out of the mean, and counted as {@code NAME_non_finite}.
   *
   * @param outputs logits or predicted values, {@code [example, output]}
   */
  double of(PlainArray outputs, PlainArray targets);
}
