package org.maml4j.experiments.internal.uses;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.maml4j.DivergedException;
import org.maml4j.PlainArray;
import org.maml4j.internal.episodes.Classifier;
import org.maml4j.internal.torch.GradientMode;
import org.maml4j.internal.torch.Torch;

/**
 * A checkpoint's weights after adaptation on one support set.
 *
 * @param threads inside each operation, which decide the rounding
 */
record Adapted(Classifier classifier, int threads) implements AutoCloseable {
  /** Returns each example's outputs: a logit for each class, or real values. */
  List<double[]> outputs(PlainArray examples) {
    return using(threads, () -> classifier.logits(examples));
  }

  /** Returns an example's outputs, if all are finite. */
  static double[] finite(double[] outputs, Supplier<String> example) {
    if (!Arrays.stream(outputs).allMatch(Double::isFinite)) {
      throw new DivergedException(
          "After adaptation, the outputs for %s are not finite. Lower --fast-lr or --adaptation-steps."
              .formatted(example.get()));
    }
    return outputs;
  }

  /** Returns the first of the highest logits. */
  static int likeliest(double[] logits) {
    int best = 0;
    for (int label = 0; label < logits.length; label++) {
      best = logits[label] > logits[best] ? label : best;
    }
    return best;
  }

  /** Returns the highest share of a softmax. */
  static double probability(double[] logits) {
    double highest = logits[likeliest(logits)];
    return 1 / Arrays.stream(logits).map(logit -> StrictMath.exp(logit - highest)).sum();
  }

  static <T> T using(int threads, Supplier<T> work) {
    int callers = Torch.useThreads(threads);
    try {
      return GradientMode.keptThrough(work);
    } finally {
      Torch.useThreads(callers);
    }
  }

  @Override
  public void close() {
    classifier.close();
  }
}
