package org.maml4j.tasksets.internal.splits;

import java.nio.file.Path;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;

/** A list of class names for each split, in one folder. */
public record NameLists(Map<Split, SplitFile> files) {
  /** Reads the lists in a folder whose names end in one of these ways. It may have none. */
  public static NameLists in(Path folder, String extensions) {
    Map<Split, SplitFile> files = new EnumMap<>(Split.class);
    for (Path file : SplitNames.files(folder, extensions)) {
      Optional<Split> split = SplitNames.of(file);
      SplitFile other = split.isEmpty() ? null : files.put(split.get(), SplitFile.list(file));
      if (other != null) {
        throw new InputException(
            "Both %s and %s list the classes of one split. Move one away."
                .formatted(other.path(), file));
      }
    }
    return new NameLists(files);
  }

  /** Returns the split of each class that is listed, and warns of those that are not. */
  public Map<String, Split> follow(
      Collection<String> classes, Predicate<Split> needed, Consumer<String> warn) {
    Set<String> known = new HashSet<>(classes);
    Map<String, List<String>> spellings =
        classes.stream().collect(Collectors.groupingBy(ClassNames::key));
    Map<String, Split> splits = new HashMap<>();
    Map<String, String> places = new HashMap<>();
    files.forEach(
        (split, file) -> {
          for (SplitFile.Line line : file.lines()) {
            List<String> found =
                known.contains(line.label())
                    ? List.of(line.label())
                    : spellings.getOrDefault(ClassNames.key(line.label()), List.of());
            if (found.size() == 1) {
              String name = found.get(0);
              if (splits.getOrDefault(name, split) != split) {
                throw SplitFiles.inTwoSplits(name, String.valueOf(places.get(name)), file.at(line));
              }
              splits.put(name, split);
              places.put(name, file.at(line));
            } else if (needed.test(split) && !line.label().startsWith("#")) {
              throw new InputException(
                  "\"%s\", on %s, %s. Correct or remove the line: a list has one name on each, and no header."
                      .formatted(
                          line.label(),
                          file.at(line),
                          found.isEmpty()
                              ? "is in no row of the data"
                              : "could be any of " + found));
            }
          }
        });
    List<String> unlisted = classes.stream().filter(name -> !splits.containsKey(name)).toList();
    if (!unlisted.isEmpty()) {
      warn.accept(
          "Classes that no list names are left out: %s, such as \"%s\"."
              .formatted(unlisted.size(), unlisted.get(0)));
    }
    return splits;
  }
}
