package org.maml4j.tasksets.internal.splits;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.maml4j.tasksets.Split;

/**
 * A data set's classes as a paper split them.
 *
 * @param title what messages call the split
 */
public record PublishedClasses(String title, SortedMap<String, Place> byName) {
  /** A class's split, and its superclass if the data set has such. */
  public record Place(Split split, @Nullable String parent) {}

  /**
   * Reads entries of the form {@code split superclass class class…;}.
   *
   * @param naming spells out a class's or superclass's name
   */
  static PublishedClasses parse(String title, String table, UnaryOperator<String> naming) {
    SortedMap<String, Place> byName = new TreeMap<>();
    for (String entry : table.strip().split(";", 0)) {
      List<String> words = List.of(entry.strip().split("\\s+", 0));
      Place place =
          new Place(ClassSplit.named(words.get(0)).orElseThrow(), naming.apply(words.get(1)));
      words.stream().skip(2).forEach(word -> byName.put(naming.apply(word), place));
    }
    return new PublishedClasses(title, byName);
  }

  /** Lists classes without superclasses. Those that are not held out are for training. */
  static PublishedClasses holdingOut(
      String title, Collection<String> all, Predicate<String> validation, Predicate<String> test) {
    SortedMap<String, Place> byName = new TreeMap<>();
    for (String name : all) {
      Split other = test.test(name) ? Split.TEST : Split.TRAIN;
      byName.put(name, new Place(validation.test(name) ? Split.VALIDATION : other, null));
    }
    return new PublishedClasses(title, byName);
  }

  static Predicate<String> among(String names) {
    return Set.of(names.split("\\s+", 0))::contains;
  }

  /** Returns where a class belongs, if it is one of these. */
  public Optional<Place> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** Returns a split's classes, by their places in the alphabetical order of all. */
  public Map<Long, String> numbered(Split split) {
    Map<Long, String> names = new HashMap<>();
    long number = 0;
    for (Map.Entry<String, Place> each : byName.entrySet()) {
      if (each.getValue().split() == split) {
        names.put(number, each.getKey());
      }
      number++;
    }
    return names;
  }
}
