package org.maml4j.experiments;

import java.util.Locale;
import org.maml4j.DivergedException;
import org.maml4j.experiments.internal.setup.Trainer;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.Tasksets;

/** The fixed tasks of a split that weights are judged on. */
final class Evaluation {
  private final Split split;
  private final Taskset tasks;
  private final int count;

  /** Checks that the split can give such tasks. */
  Evaluation(Tasksets tasksets, Split split, int count) {
    this.split = split;
    this.tasks = tasksets.split(split);
    this.count = count;
  }

  /** Judges the trainer's current weights, which are those of the given iteration. */
  Score score(Trainer trainer, long iteration, Listener listener) {
    Score.Tally tally = new Score.Tally();
    trainer.evaluate(
        tasks::task,
        count,
        outcome -> {
          tally.add(outcome);
          // Validation is part of "Training".
          if (split == Split.TEST) {
            listener.update("Testing", tally.tasks(), count);
          }
        });
    Score score = tally.score();
    if (score.nonFinite() > 0) {
      String fact =
          "At iteration %s, the loss is not finite on %s of %s %s tasks"
              .formatted(
                  iteration, score.nonFinite(), count, split.name().toLowerCase(Locale.ROOT));
      String remedy = "Lower --test-fast-lr, --fast-lr or --meta-lr, or take fewer inner steps.";
      if (score.nonFinite() == count) {
        throw new DivergedException(fact + ". " + remedy);
      }
      listener.warn(fact + ", which the mean loss leaves out. " + remedy);
    }
    return score;
  }
}
