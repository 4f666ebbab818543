package org.maml4j.experiments.internal.run;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/** The rule that weights are judged on classes that they were not trained on. */
final class ClassOverlapCheck {
  private ClassOverlapCheck() {}

  /** Refuses a split that cannot give its tasks, or has trained classes that were not asked for. */
  static void require(
      TrainedClasses trained, Tasksets data, Split split, RunSpec run, Consumer<String> warn) {
    int classes = data.split(split).classes().size();
    List<String> seen = trained.among(data, split);
    if (seen.isEmpty()) {
      return;
    }
    String fact =
        "The weights were trained on %s of the %s %s classes of %s, such as \"%s\""
            .formatted(
                seen.size(),
                classes,
                split.name().toLowerCase(Locale.ROOT),
                data.name(),
                seen.get(0));
    // All folders have one name, so two that are unrelated can seem to share classes.
    boolean byNameAlone =
        run.data().spec().has(Trait.ANY_FOLDER) && !trained.include(data.fingerprint());
    if (split != Split.TRAIN && !run.periods().allowsTrainedClasses()) {
      throw new InputException(
          fact
              + (byNameAlone
                  ? ". Classes are matched by name: if these only share their names with the"
                      + " trained ones, give --allow-trained-classes. Otherwise keep the"
                      + " --split-seed and the splits of training."
                  : ". Keep the --split-seed and the splits that they were trained with, or give"
                      + " --allow-trained-classes."));
    }
    warn.accept(
        fact
            + (byNameAlone ? ". Unless these only share their names, " : ", so ")
            + "this score says nothing about new classes.");
  }
}
