package org.maml4j.experiments.internal.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.checks.TrainedExamples.Shared;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.store.DataClasses;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.Split;

/** The rule that weights are judged on classes that they were not trained on. */
final class ClassOverlapCheck {
  private final TrainedClasses trained;
  private final DataClasses data;
  private final RunSpec run;
  private final Consumer<String> warn;
  private final TrainedNames names;
  private final TrainedExamples examples;

  /** Prepares to compare the classes of some data with the trained ones. */
  ClassOverlapCheck(TrainedClasses trained, DataClasses data, RunSpec run, Consumer<String> warn) {
    this.trained = trained;
    this.data = data;
    this.run = run;
    this.warn = warn;
    this.names = new TrainedNames(trained, run.data().spec().name());
    this.examples = new TrainedExamples(trained, data.hasImages());
    Set<String> exact = trained.names();
    for (int each : data.in(Split.TRAIN)) {
      long[] hashes = TrainedClasses.hashes(data, each);
      if (exact.contains(data.name(each))
          || examples.in(hashes).filter(Shared::isCopy).isPresent()) {
        examples.add(data.name(each), hashes);
      }
    }
  }

  /** Refuses a split with trained classes that were not asked for, and warns of lesser overlap. */
  void require(Split split, String tense) {
    check(split, tense, split == Split.TRAIN || run.periods().allowsTrainedClasses());
  }

  /** Warns of a split's trained classes and examples. */
  void report(Split split) {
    check(split, "were", true);
  }

  private void check(Split split, String tense, boolean allowed) {
    List<String> copies = new ArrayList<>();
    List<String> namesakes = new ArrayList<>();
    List<String> similar = new ArrayList<>();
    List<String> touched = new ArrayList<>();
    int identical = 0;
    for (int each : data.in(split)) {
      String name = data.name(each);
      Optional<Shared> shared = examples.in(TrainedClasses.hashes(data, each));
      Optional<String> same = data.hasImages() ? names.same(name) : names.exactly(name);
      if (shared.isPresent() && shared.get().isCopy()) {
        copies.add(
            pair(
                name,
                ", whose " + data.noun() + " are identical to those of ",
                shared.get().owner()));
      } else if (same.isPresent()) {
        namesakes.add(pair(name, ", trained as ", same.get()));
      } else if (shared.isPresent()) {
        identical += shared.get().examples();
        touched.add(pair(name, " shares some with ", shared.get().owner()));
      } else {
        similar(name).ifPresent(other -> similar.add(pair(name, " may be ", other)));
      }
    }
    String word = split.name().toLowerCase(Locale.ROOT);
    if (!copies.isEmpty() || !namesakes.isEmpty()) {
      String fact =
          "The weights %s trained on %s of the %s %s %s of %s, such as %s"
              .formatted(
                  tense,
                  copies.size() + namesakes.size(),
                  data.in(split).size(),
                  word,
                  data.plural(),
                  run.data().spec(),
                  (copies.isEmpty() ? namesakes : copies).get(0));
      // All folders have one name, so two that are unrelated can seem to share classes.
      object(fact, copies.isEmpty() && isOtherFolder(), allowed);
    }
    if (identical > 0) {
      warn.accept(
          "At least %s of the %s %s %s identical to trained ones, which %s the score a little: %s.%s"
              .formatted(
                  identical,
                  word,
                  data.noun(),
                  identical == 1 ? "is" : "are",
                  data.hasImages() ? "flatters" : "can flatter",
                  touched.get(0),
                  data.hasImages() ? " The data command lists those within one data set." : ""));
    }
    if (!similar.isEmpty()) {
      warn.accept(
          "The names of %1$s of the %2$s %3$s %4$s like those of trained ones: %5$s. If they are the same %3$s, this score says nothing about new ones."
              .formatted(
                  similar.size(),
                  word,
                  data.plural(),
                  data.hasImages() ? "end" : "are",
                  similar.get(0)));
    }
    if (isOtherFolder()
        && trained.sources().stream().anyMatch(source -> source.images().isEmpty())) {
      warn.accept(
          "These weights record only the names of their trained classes, so a renamed copy among the %s classes would go unnoticed."
              .formatted(word));
    }
  }

  /**
   * Labels of one file that differ at all, as {@code a} and {@code A} do, are different classes.
   */
  private Optional<String> similar(String name) {
    if (data.hasImages()) {
      return names.similar(name);
    }
    return trained.include(data.fingerprint()) ? Optional.empty() : names.same(name);
  }

  private void object(String fact, boolean byNameAlone, boolean allowed) {
    if (!allowed) {
      throw new InputException(
          fact
              + (byNameAlone
                  ? ". %s are matched by name: if these only share their names with the trained ones, give --allow-trained-classes. Otherwise keep the --split-seed and the splits of training."
                      .formatted(data.areGroups() ? "Groups" : "Classes")
                  : ". Keep the --split-seed and the splits of training, with each %s in one split, or give --allow-trained-classes."
                      .formatted(data.singular())));
    }
    warn.accept(
        fact
            + (byNameAlone ? ". Unless these only share their names, " : ", so ")
            + "this score says nothing about new %s.".formatted(data.plural()));
  }

  private boolean isOtherFolder() {
    return run.data().spec().has(Trait.ANY_FOLDER) && !trained.include(data.fingerprint());
  }

  private static String pair(String name, String relation, String other) {
    return '"' + name + '"' + (name.equals(other) ? "" : relation + '"' + other + '"');
  }
}
