package org.maml4j.tasksets;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.maml4j.tasksets.internal.rows.RowDataSet;
import org.maml4j.tasksets.internal.sampling.SourcedTaskset;

/** Small tables, and ways to open them. */
final class TableFixture {
  /** Six classes of three rows, with a number that tells each row from the others. */
  static final String BIRDS =
      IntStream.range(0, 18)
          .mapToObj(
              i ->
                  "%s,%s.25,%s,%s\n"
                      .formatted(
                          List.of("crow", "grèbe", "heron", "swan", "tern", "wren").get(i / 3),
                          i,
                          990 + 7 * i,
                          i % 3 == 0 ? "north" : "south"))
          .collect(Collectors.joining("", "species,length,weight,site\n", ""));

  static final TableColumns SPECIES = TableColumns.label("species");

  private final Heard heard = new Heard();
  final List<String> warnings = heard.warnings;
  private final Path folder;

  TableFixture(Path folder) {
    this.folder = folder;
  }

  Path write(String name, String text) {
    return write(name, text.getBytes(StandardCharsets.UTF_8));
  }

  Path write(String name, byte[] bytes) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      return Files.write(folder.resolve(name), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Tasksets.Builder small(Tasksets.Builder builder) {
    return builder.ways(2).shots(1).progress(heard);
  }

  Tasksets.Builder table(Path place, TableColumns columns) {
    return small(Tasksets.table(place, columns));
  }

  Tasksets open(String text, TableColumns columns) {
    return table(write("table.csv", text), columns).open();
  }

  /** Returns all that a run would see of the data. */
  static List<Object> result(Tasksets data) {
    return List.of(
        data.fingerprint(),
        data.classNames(),
        data.train().task(0).supportX(),
        data.test().task(1).queryX());
  }

  static RowDataSet rows(Tasksets data) {
    return (RowDataSet) SourcedTaskset.dataOf(data.test()).orElseThrow();
  }
}
