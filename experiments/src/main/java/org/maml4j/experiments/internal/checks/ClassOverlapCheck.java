package org.maml4j.experiments.internal.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.checks.TrainedImages.Shared;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.Gallery;

/** The rule that weights are judged on classes that they were not trained on. */
final class ClassOverlapCheck {
  private final TrainedClasses trained;
  private final Gallery data;
  private final RunSpec run;
  private final Consumer<String> warn;
  private final TrainedNames names;
  private final TrainedImages images;

  /** Prepares to compare the classes of some data with the trained ones. */
  ClassOverlapCheck(TrainedClasses trained, Gallery data, RunSpec run, Consumer<String> warn) {
    this.trained = trained;
    this.data = data;
    this.run = run;
    this.warn = warn;
    this.names = new TrainedNames(trained, run.data().spec().name());
    this.images = new TrainedImages(trained);
    Set<String> exact = trained.names();
    for (int each : data.classes(Split.TRAIN)) {
      long[] hashes = TrainedClasses.hashes(data, each);
      if (exact.contains(data.className(each))
          || images.in(hashes).filter(Shared::isCopy).isPresent()) {
        images.add(data.className(each), hashes);
      }
    }
  }

  /** Refuses a split with trained classes that were not asked for, and warns of lesser overlap. */
  void require(Split split, String tense) {
    check(split, tense, split == Split.TRAIN || run.periods().allowsTrainedClasses());
  }

  /** Warns of a split's trained classes and images. */
  void report(Split split) {
    check(split, "were", true);
  }

  private void check(Split split, String tense, boolean allowed) {
    List<String> copies = new ArrayList<>();
    List<String> namesakes = new ArrayList<>();
    List<String> similar = new ArrayList<>();
    List<String> touched = new ArrayList<>();
    int identical = 0;
    for (int each : data.classes(split)) {
      String name = data.className(each);
      Optional<Shared> shared = images.in(TrainedClasses.hashes(data, each));
      Optional<String> same = names.same(name);
      if (shared.isPresent() && shared.get().isCopy()) {
        copies.add(pair(name, ", whose images are identical to those of ", shared.get().owner()));
      } else if (same.isPresent()) {
        namesakes.add(pair(name, ", trained as ", same.get()));
      } else if (shared.isPresent()) {
        identical += shared.get().images();
        touched.add(pair(name, " shares some with ", shared.get().owner()));
      } else {
        names.similar(name).ifPresent(other -> similar.add(pair(name, " may be ", other)));
      }
    }
    String word = split.name().toLowerCase(Locale.ROOT);
    if (!copies.isEmpty() || !namesakes.isEmpty()) {
      String fact =
          "The weights %s trained on %s of the %s %s classes of %s, such as %s"
              .formatted(
                  tense,
                  copies.size() + namesakes.size(),
                  data.classes(split).size(),
                  word,
                  run.data().spec(),
                  (copies.isEmpty() ? namesakes : copies).get(0));
      // All folders have one name, so two that are unrelated can seem to share classes.
      boolean byNameAlone = copies.isEmpty() && isOtherFolder();
      if (!allowed) {
        throw new InputException(
            fact
                + (byNameAlone
                    ? ". Classes are matched by name: if these only share their names with the"
                        + " trained ones, give --allow-trained-classes. Otherwise keep the"
                        + " --split-seed and the splits of training."
                    : ". Keep the --split-seed and the splits of training, with each class in one"
                        + " split, or give --allow-trained-classes."));
      }
      warn.accept(
          fact
              + (byNameAlone ? ". Unless these only share their names, " : ", so ")
              + "this score says nothing about new classes.");
    }
    if (identical > 0) {
      warn.accept(
          "At least %s of the %s images %s identical to trained ones, which flatters the score a little: %s. The data command lists those within one data set."
              .formatted(identical, word, identical == 1 ? "is" : "are", touched.get(0)));
    }
    if (!similar.isEmpty()) {
      warn.accept(
          "The names of %s of the %s classes end like those of trained ones: %s. If they are the same classes, this score says nothing about new ones."
              .formatted(similar.size(), word, similar.get(0)));
    }
    if (isOtherFolder()
        && trained.sources().stream().anyMatch(source -> source.images().isEmpty())) {
      warn.accept(
          "These weights record only the names of their trained classes, so a renamed copy among the %s classes would go unnoticed."
              .formatted(word));
    }
  }

  private boolean isOtherFolder() {
    return run.data().spec().has(Trait.ANY_FOLDER) && !trained.include(data.fingerprint());
  }

  private static String pair(String name, String relation, String other) {
    return '"' + name + '"' + (name.equals(other) ? "" : relation + '"' + other + '"');
  }
}
