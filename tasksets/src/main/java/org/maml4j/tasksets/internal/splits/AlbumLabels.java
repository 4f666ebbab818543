package org.maml4j.tasksets.internal.splits;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.formats.internal.files.Text;
import org.maml4j.formats.internal.pictures.Pictures;

/**
 * The classes that Meta-Album's {@code labels.csv} lists, in the columns that its {@code info.json}
 * names.
 */
public final class AlbumLabels {
  private static final String LABELS = "labels.csv";
  private static final String INFO = "info.json";

  private final String path;
  private final Map<String, String> labels = new TreeMap<>();
  private final Map<String, Set<String>> parents = new TreeMap<>();
  private final List<String> warnings = new ArrayList<>();

  private AlbumLabels(String path) {
    this.path = path;
  }

  /** Tells whether a file can be part of such a data set. */
  public static boolean isData(String name) {
    return Pictures.isImageName(name) || is(name, LABELS) || is(name, INFO);
  }

  private static boolean is(String name, String file) {
    return name.equals(file) || name.endsWith("/" + file);
  }

  /** Returns the name of the tree's one table, if it has any. */
  public static Optional<String> tableIn(FileTree tree) {
    List<String> tables = tree.names().stream().filter(name -> is(name, LABELS)).sorted().toList();
    if (tables.size() > 1) {
      throw new InputException(
          "%s holds %s data sets, such as %s and %s. Give the folder of one as --data-dir."
              .formatted(tree.path(), tables.size(), tables.get(0), tables.get(1)));
    }
    return tables.stream().findFirst();
  }

  /** Reads a table. An image that is listed and absent is later reported with the unreadable. */
  public static AlbumLabels read(FileTree tree, String table) {
    String folder = table.substring(0, table.length() - LABELS.length());
    Set<String> names = new TreeSet<>(tree.names());
    JsonNode info =
        names.contains(folder + INFO)
            ? Json.parseOrMissing(text(tree, folder + INFO))
            : Json.object();
    if (!info.isObject()) {
      throw new InputException(
          tree.locate(folder + INFO) + " is not a JSON object. Repair or remove it.");
    }
    AlbumLabels album = new AlbumLabels(tree.locate(table));
    album.add(
        album.rows(text(tree, table)),
        info,
        file ->
            names.contains(folder + file) && !names.contains(folder + "images/" + file)
                ? folder + file
                : folder + "images/" + file);
    List<String> unlisted =
        names.stream()
            .filter(name -> Pictures.isImageName(name) && !album.labels.containsKey(name))
            .toList();
    if (!unlisted.isEmpty()) {
      album.warnings.add(
          "Images that %s does not name are left out: %s, such as %s."
              .formatted(album.path, unlisted.size(), unlisted.get(0)));
    }
    album.parents.entrySet().stream()
        .filter(each -> each.getValue().size() > 1)
        .findFirst()
        .ifPresent(
            each ->
                album.warnings.add(
                    "Classes that %s puts under several superclasses get none, such as \"%s\"."
                        .formatted(album.path, each.getKey())));
    return album;
  }

  private static String text(FileTree tree, String name) {
    try {
      return Text.decode(tree.read(name));
    } catch (IOException e) {
      throw new InputException(
          tree.locate(name) + " cannot be read: " + Causes.of(e) + ". Repair it.", e);
    }
  }

  /** The separator is whichever parts the header into the most cells. */
  private List<String[]> rows(String text) {
    String header = text.lines().findFirst().orElse("");
    char separator =
        Stream.of(',', ';', '\t')
            .max(
                Comparator.comparing(
                    (Character sign) -> header.chars().filter(each -> each == sign).count()))
            .orElseThrow();
    try (MappingIterator<String[]> rows =
        new CsvMapper()
            .readerFor(String[].class)
            .with(CsvParser.Feature.WRAP_AS_ARRAY)
            .with(CsvSchema.emptySchema().withColumnSeparator(separator))
            .readValues(text)) {
      return rows.readAll();
    } catch (IOException e) {
      throw new InputException(path + " has a stray or unclosed quote. Repair it.", e);
    }
  }

  private void add(List<String[]> rows, JsonNode info, UnaryOperator<String> locate) {
    List<String> header = rows.stream().limit(1).flatMap(Stream::of).map(String::strip).toList();
    int image = required(header, info.path("image_column_name").asText("FILE_NAME"));
    int label = required(header, info.path("category_column_name").asText("CATEGORY"));
    JsonNode hasParents = info.path("has_super_categories");
    String parentName = info.path("super_category_column_name").asText("SUPER_CATEGORY");
    int parent =
        hasParents.asBoolean(false)
            ? required(header, parentName)
            : hasParents.asBoolean(true) ? column(header, parentName) : -1;
    for (int i = 1; i < rows.size(); i++) {
      String[] row = rows.get(i);
      String file = cell(row, image);
      String name = cell(row, label);
      if (String.join("", row).isBlank()) {
        continue;
      }
      if (file.isEmpty() || name.isEmpty()) {
        throw new InputException(
            "Row %s of %s has no %s. Complete the row, or remove it."
                .formatted(i + 1, path, header.get(file.isEmpty() ? image : label)));
      }
      String earlier = labels.put(locate.apply(FileTree.canonical(file)), name);
      if (earlier != null && !earlier.equals(name)) {
        throw new InputException(
            "%s is labelled \"%s\" in row %s of %s, but \"%s\" before. Keep one of the labels."
                .formatted(file, name, i + 1, path, earlier));
      }
      if (!cell(row, parent).isEmpty()) {
        parents.computeIfAbsent(name, unused -> new TreeSet<>()).add(cell(row, parent));
      }
    }
    if (labels.isEmpty()) {
      throw new InputException(path + " lists no image. Replace it with a good copy.");
    }
  }

  private static String cell(String[] row, int column) {
    return column >= 0 && column < row.length ? row[column].strip() : "";
  }

  private static int column(List<String> header, String name) {
    return IntStream.range(0, header.size())
        .filter(i -> header.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  private int required(List<String> header, String name) {
    int column = column(header, name);
    if (column < 0) {
      throw new InputException(
          "%s has no column %s in its first row, but %s. Rename the column, or name it in %s."
              .formatted(path, name, header, INFO));
    }
    return column;
  }

  /** Returns the classes, with no split. */
  public List<FileClass> classes() {
    Map<String, List<String>> files = new TreeMap<>();
    labels.forEach(
        (file, name) -> files.computeIfAbsent(name, unused -> new ArrayList<>()).add(file));
    return files.entrySet().stream()
        .map(each -> new FileClass(each.getKey(), null, each.getValue()))
        .toList();
  }

  /** Returns a class's superclass, if it has just one. */
  public @Nullable String parentOf(String name) {
    Set<String> own = parents.getOrDefault(name, Set.of());
    return own.size() == 1 ? own.iterator().next() : null;
  }

  /** Returns what was left out. */
  public List<String> warnings() {
    return warnings;
  }
}
