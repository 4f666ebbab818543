package org.maml4j.experiments.internal.checks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.maml4j.experiments.internal.store.TrainedClasses;
import org.maml4j.tasksets.internal.splits.ClassNames;

/** Finds a class's name among those of trained classes, in any spelling and under any path. */
final class TrainedNames {
  private final Set<String> names = new HashSet<>();
  private final Map<String, String> byKey = new HashMap<>();
  private final Map<String, Set<String>> byEnding = new HashMap<>();

  /** Takes the names that count for a data set. A bare number means nothing in another one. */
  TrainedNames(TrainedClasses trained, String dataset) {
    for (TrainedClasses.Source source : trained.sources()) {
      for (String name : source.classes()) {
        if (source.dataset().equals(dataset) || hasLetter(name)) {
          names.add(name);
          String key = ClassNames.key(name);
          byKey.put(key, name);
          endings(key)
              .forEach(end -> byEnding.computeIfAbsent(end, unused -> new TreeSet<>()).add(name));
        }
      }
    }
  }

  /** Returns the name, if a trained class has it sign for sign. */
  Optional<String> exactly(String name) {
    return Optional.of(name).filter(names::contains);
  }

  /** Returns the trained class of this name, if need be with more or fewer folders above it. */
  Optional<String> same(String name) {
    String key = ClassNames.key(name);
    Set<String> longer = byEnding.getOrDefault(key, Set.of());
    return Stream.concat(
            Stream.concat(Stream.of(key), endings(key).stream()).map(byKey::get),
            longer.stream().filter(only -> longer.size() == 1))
        .filter(Objects::nonNull)
        .findFirst();
  }

  /**
   * Returns a trained class whose path ends alike, as {@code 2019/heron} and {@code 2020/heron} do.
   * A last part such as {@code character01} only counts within its folder.
   */
  Optional<String> similar(String name) {
    String key = ClassNames.key(name);
    String last = key.substring(key.lastIndexOf('/') + 1);
    return byEnding.getOrDefault(last, Set.of()).stream()
        .filter(other -> last.equals(key) || last.chars().noneMatch(Character::isDigit))
        .findFirst();
  }

  /** Returns what is left of a path without its first folder, its first two, and so on. */
  private static List<String> endings(String key) {
    List<String> endings = new ArrayList<>();
    for (int slash = key.indexOf('/'); slash >= 0; slash = key.indexOf('/', slash + 1)) {
      endings.add(key.substring(slash + 1));
    }
    endings.removeIf(ending -> !hasLetter(ending));
    return endings;
  }

  private static boolean hasLetter(String name) {
    return name.codePoints().anyMatch(Character::isLetter);
  }
}
