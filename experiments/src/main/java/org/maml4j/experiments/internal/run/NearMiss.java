package org.maml4j.experiments.internal.run;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.resolve.Signature;
import org.maml4j.experiments.internal.store.RunFolder;

/** Says why a command starts a new run where the user would expect it to continue an old one. */
record NearMiss(RunSpec wished, Config given, Map<String, String> fingerprints) {
  /** What a fingerprint is of, and the option that points to that. */
  private record Content(String fingerprint, String option, String change) {}

  private static final List<Content> CONTENTS =
      List.of(
          new Content("data", "data-dir", "the data has"),
          new Content("init", "init", "the weights of --init have"),
          new Content(Run.CODE, "plugin", "the plugin's code has"));

  Optional<String> explain() {
    for (RunFolder other : RunFolder.all(wished.places().runsDir())) {
      try {
        Optional<String> reason = other.claims(fingerprints) ? horizon(other) : content(other);
        if (reason.isPresent()) {
          return reason;
        }
      } catch (InputException unreadableOrUnlike) {
        // It cannot be the run that was meant.
      }
    }
    return Optional.empty();
  }

  private Optional<String> horizon(RunFolder other) {
    int own = wished.outer().schedule().horizon();
    if (own == 0) {
      return Optional.empty();
    }
    return Signature.horizonThatGives(other.signature(), other.options(), wished, fingerprints)
        .map(
            horizon ->
                "This is a new run only because its schedule's horizon is %s, and that of %s is %s. To continue that run, give --schedule-horizon %s."
                    .formatted(own, other.dir(), horizon, horizon));
  }

  /** Content at another path was asked for, and is no surprise. */
  private Optional<String> content(RunFolder other) {
    Map<String, String> theirs = other.fingerprints();
    if (!Signature.of(wished, theirs).equals(other.signature())) {
      return Optional.empty();
    }
    List<Content> changed =
        CONTENTS.stream()
            .filter(
                part ->
                    !Objects.equals(
                        theirs.get(part.fingerprint), fingerprints.get(part.fingerprint)))
            .toList();
    Map<String, Object> then = other.options();
    Map<String, Object> now = new HashMap<>(wished.config().toMap());
    now.putAll(given.toMap());
    if (changed.isEmpty()
        || !changed.stream()
            .allMatch(part -> Objects.equals(then.get(part.option), now.get(part.option)))) {
      return Optional.empty();
    }
    return Optional.of(
        "This is a new run, because %s changed since %s was trained with the same options. That run stays as it is."
            .formatted(
                changed.stream().map(Content::change).collect(Collectors.joining(" and ")),
                other.dir()));
  }
}
