package org.maml4j.tasksets.internal.rows;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.splits.NameLists;
import org.maml4j.tasksets.internal.splits.SplitNames;
import org.maml4j.tasksets.internal.tables.InputEncoding;

/**
 * The files of a table.
 *
 * @param files those of training first
 * @param lists of classes, under which the files' rows are pooled
 */
public record TableFolder(List<Path> files, Optional<NameLists> lists) {
  private static final String TABLES = "csv|tsv|tab|jsonl|ndjson|data";

  /** Takes a file, or finds a folder's tables and any class lists beside them. */
  public static TableFolder of(Path place, String classLists, Consumer<String> warn) {
    Optional<NameLists> lists = RowSplits.lists(place, classLists);
    if (!Files.isDirectory(place)) {
      return new TableFolder(List.of(place), lists);
    }
    List<Path> tables = SplitNames.files(place, TABLES);
    if (tables.isEmpty()) {
      throw new InputException(
          place
              + " holds no .csv, .tsv or .jsonl file. Give --data-dir the table itself, or a folder"
              + " with train.csv, val.csv and test.csv.");
    }
    List<Path> ofSplits =
        tables.stream()
            .filter(file -> SplitNames.of(file).isPresent())
            .sorted(Comparator.comparing(file -> SplitNames.of(file).orElseThrow()))
            .toList();
    if (ofSplits.isEmpty() && tables.size() > 1 && lists.isEmpty()) {
      throw new InputException(
          "%s holds several tables, such as %s and %s. Give --data-dir one of them, or name them train, val and test."
              .formatted(place, tables.get(0).getFileName(), tables.get(1).getFileName()));
    } else if (ofSplits.isEmpty()) {
      return new TableFolder(tables, lists);
    }
    for (int i = 1; i < ofSplits.size(); i++) {
      if (SplitNames.of(ofSplits.get(i)).equals(SplitNames.of(ofSplits.get(i - 1)))) {
        throw new InputException(
            "Both %s and %s are named for one split. Join them, or move one away."
                .formatted(ofSplits.get(i - 1), ofSplits.get(i)));
      }
    }
    tables.stream()
        .filter(file -> !ofSplits.contains(file))
        .forEach(file -> warn.accept(file + " is left out, as it is named for no split."));
    return new TableFolder(ofSplits, lists);
  }

  /** Splits the rows of these files: by the lists, else by the files, else by dealing. */
  public RowGroups split(RowSplits splits, @Nullable InputEncoding trained) {
    if (lists.isPresent()) {
      return splits.listed(lists.get());
    } else if (files.size() == 1) {
      return splits.dealt(SplitNames.of(files.get(0)).orElse(null), trained);
    }
    Map<Path, Split> named =
        files.stream()
            .collect(Collectors.toMap(file -> file, file -> SplitNames.of(file).orElseThrow()));
    return splits.byRow(row -> Objects.requireNonNull(named.get(splits.rows().file(row))));
  }
}
