package org.maml4j.tasksets.internal.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.examples.ClassExamples;
import org.maml4j.tasksets.internal.splits.ClassSplit;
import org.maml4j.tasksets.internal.tables.Cells;
import org.maml4j.tasksets.internal.tables.SourceRows;

/**
 * Rows by their class, or by their group in a regression, with the split that each of those is in.
 *
 * @param entries by name
 * @param members for each entry, its rows
 * @param fingerprint of the rows, and of their splits unless those were dealt
 */
public record RowGroups(
    SourceRows rows,
    List<ClassExamples.Entry> entries,
    List<int[]> members,
    ClassSplit splits,
    String fingerprint) {
  /** Returns the rows of each name. */
  public static SortedMap<String, int[]> byName(SourceRows rows) {
    Map<String, IntStream.Builder> found = new HashMap<>();
    for (int row = 0; row < rows.size(); row++) {
      found.computeIfAbsent(rows.name(row), name -> IntStream.builder()).add(row);
    }
    SortedMap<String, int[]> members = new TreeMap<>();
    found.forEach((name, each) -> members.put(name, each.build().toArray()));
    return members;
  }

  /** Deals the classes into splits, as those of images are dealt. */
  public static RowGroups dealt(SourceRows rows, SortedMap<String, int[]> members, long seed) {
    return of(rows, members, ClassSplit.shuffled(ClassSplit.Sizes.of(members.size()), seed), "");
  }

  /** Puts each class where the data says, and leaves out those of which it says nothing. */
  public static RowGroups given(
      SourceRows rows, SortedMap<String, int[]> members, Map<String, Split> splits) {
    SortedMap<String, int[]> kept = new TreeMap<>(members);
    kept.keySet().retainAll(splits.keySet());
    List<Split> places = kept.keySet().stream().map(splits::get).toList();
    return of(rows, kept, ClassSplit.given(kept.size(), places::get), places.toString());
  }

  /** Returns this with all classes in one split. */
  public RowGroups allIn(Split split) {
    return new RowGroups(
        rows, entries, members, ClassSplit.given(entries.size(), i -> split), fingerprint);
  }

  private static RowGroups of(
      SourceRows rows, SortedMap<String, int[]> members, ClassSplit splits, String places) {
    Fingerprint hash = new Fingerprint().add(rows.layout()).add(places);
    List<ClassExamples.Entry> entries = new ArrayList<>();
    members.forEach(
        (name, own) -> {
          String parent = parent(rows, own);
          entries.add(new ClassExamples.Entry(name, own.length, parent));
          hash.add(name).add(Objects.requireNonNullElse(parent, "")).add(own.length);
          Arrays.stream(own).forEach(row -> hash.add(rows.hash(row)));
        });
    return new RowGroups(
        rows, List.copyOf(entries), List.copyOf(members.values()), splits, hash.hex());
  }

  private static @Nullable String parent(SourceRows rows, int[] own) {
    String parent = rows.parent(own[0]);
    for (int row : own) {
      if (parent != null && !parent.equals(rows.parent(row))) {
        throw new InputException(
            "Class %s has the parent %s in row %s of %s, but %s in row %s of %s. Give each class one parent."
                .formatted(
                    Cells.quoted(rows.name(row)),
                    Cells.quoted(parent),
                    rows.number(own[0]),
                    rows.file(own[0]),
                    Cells.quoted(String.valueOf(rows.parent(row))),
                    rows.number(row),
                    rows.file(row)));
      }
    }
    return parent;
  }

  /** Returns the rows that an encoding is fitted on, class after class. */
  public int[] training() {
    if (splits.train().isEmpty()) {
      throw new InputException(
          "%s has no rows in the training split, on which features are scaled. Add a file or a list for it, such as train.csv or train.txt."
              .formatted(rows.file(0)));
    }
    return splits.train().stream().map(members::get).flatMapToInt(Arrays::stream).toArray();
  }

  /** Returns the names of the classes or groups. */
  public List<String> names() {
    return entries.stream().map(ClassExamples.Entry::name).toList();
  }
}
