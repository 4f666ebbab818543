package org.maml4j.tasksets.internal.rows;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.OneSplit;
import org.maml4j.tasksets.internal.splits.ClassSplit;
import org.maml4j.tasksets.internal.splits.NameLists;
import org.maml4j.tasksets.internal.tables.Cells;
import org.maml4j.tasksets.internal.tables.InputEncoding;
import org.maml4j.tasksets.internal.tables.SourceRows;

/** Decides which split each class or group of some rows is in. */
public record RowSplits(SourceRows rows, Loading loading, long seed) {
  /**
   * Returns the lists in the folder that {@code --class-lists} names, or else in the data's own.
   */
  public static Optional<NameLists> lists(Path place, String folder) {
    if (folder.isBlank()) {
      return Optional.of(place)
          .filter(Files::isDirectory)
          .map(own -> NameLists.in(own, "txt"))
          .filter(found -> found.files().size() > 1);
    }
    Path beside = Files.isDirectory(place) ? place.resolve(folder) : place.resolveSibling(folder);
    Path found = Files.isDirectory(Path.of(folder)) ? Path.of(folder) : beside;
    if (!Files.isDirectory(found)) {
      throw new InputException(
          "--class-lists is %s, which is no folder. Give the one that holds train.txt, val.txt and test.txt."
              .formatted(Path.of(folder).toAbsolutePath()));
    }
    NameLists lists = NameLists.in(found, "txt|csv");
    if (lists.files().isEmpty()) {
      throw new InputException(
          "%s holds no class list. Name each for its split, such as train.txt or labels.valid.txt."
              .formatted(found));
    }
    return Optional.of(lists);
  }

  /** Follows lists of classes. */
  public RowGroups listed(NameLists lists) {
    SortedMap<String, int[]> members = RowGroups.byName(rows);
    return RowGroups.given(
        rows, members, lists.follow(members.keySet(), loading::needs, loading.progress()::warn));
  }

  /** Puts each class into the split of its rows, and refuses one that is in two. */
  public RowGroups byRow(IntFunction<Split> splitOf) {
    SortedMap<String, int[]> members = RowGroups.byName(rows);
    Map<String, Split> splits = new HashMap<>();
    members.forEach(
        (name, own) -> {
          Split split = splitOf.apply(own[0]);
          for (int row : own) {
            if (splitOf.apply(row) != split) {
              throw new InputException(
                  ("%s is in two splits: %s, in row %s of %s, and %s, in row %s of %s. Few-shot"
                       + " tasks are tested on classes or groups that were not trained on, so keep"
                       + " it in one. Or give --class-lists a folder with train.txt, val.txt and"
                       + " test.txt, or give --data-dir one file to be dealt.")
                      .formatted(
                          Cells.quoted(name),
                          ClassSplit.word(split),
                          rows.number(own[0]),
                          rows.file(own[0]),
                          ClassSplit.word(splitOf.apply(row)),
                          rows.number(row),
                          rows.file(row)));
            }
          }
          splits.put(name, split);
        });
    return RowGroups.given(rows, members, splits);
  }

  /**
   * Deals the classes. But data that is named as the one split that is asked for is taken whole, by
   * weights that were trained elsewhere.
   */
  public RowGroups dealt(@Nullable Split named, @Nullable InputEncoding trained) {
    RowGroups dealt = RowGroups.dealt(rows, RowGroups.byName(rows), seed);
    OneSplit only = loading.only();
    if (only == null
        || trained == null
        || named != only.split()
        || named == Split.TRAIN
        || trained.madeFor().equals(dealt.fingerprint())
        || only.wasTrainedOn(dealt.names())) {
      return dealt;
    }
    loading
        .progress()
        .warn(
            "%s is named as a %s split, so all its %s classes or groups are used. The data and train commands would deal them."
                .formatted(rows.file(0), ClassSplit.word(named), dealt.entries().size()));
    return dealt.allIn(only.split());
  }
}
