package org.maml4j.tasksets.internal.splits;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.formats.internal.files.Text;
import org.maml4j.formats.internal.pictures.Pictures;

/**
 * One split's file, as editors and spreadsheets save it: a table of images and their labels, or a
 * list of classes.
 *
 * @param name its name in the tree
 * @param path its whole path, for messages
 */
public record SplitFile(String name, String path, boolean labelsImages, List<Line> lines) {
  /** How far down a header may lie, in lines that are not blank. */
  private static final int HEAD = 20;

  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|', ' ');
  private static final List<String> FILE_HEADS =
      List.of("filename", "file", "filepath", "path", "imagepath", "imagename", "image", "imageid");
  private static final List<String> LABEL_HEADS =
      List.of("label", "class", "classname", "labelname", "labels", "category", "classid");
  private static final Pattern NOT_LETTERS = Pattern.compile("[^a-z]");

  // Joining files leaves marks and Ctrl-Z between their lines, and exports of fixed width leave
  // NULs. Either would rename a class.
  private static final Pattern PADDING =
      Pattern.compile("^[\\h\\v\\uFEFF]+|[\\h\\v\\u001A\\x00]+$");
  private static final Pattern EMPTY_CELLS = Pattern.compile("^[,;\\h]+|[,;\\h]+$");

  /** What a line says. A list's lines have no image; in a table either part may be empty. */
  public record Line(int number, String image, String label) {}

  private record Row(int line, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    int find(List<String> heads) {
      List<String> words =
          cells.stream()
              .map(cell -> NOT_LETTERS.matcher(cell.toLowerCase(Locale.ROOT)).replaceAll(""))
              .toList();
      return heads.stream().mapToInt(words::indexOf).filter(i -> i >= 0).findFirst().orElse(-1);
    }
  }

  /** Where a table's images and labels are. */
  private record Columns(char separator, int firstLine, int image, int label) {}

  /** Reads a table if the header or the content shows one, and else a list. */
  public static SplitFile read(FileTree tree, String name) {
    String path = tree.locate(name);
    try {
      List<String> text = Text.decode(tree.read(name)).lines().toList();
      Optional<Columns> columns = byHeader(text).or(() -> byContent(text));
      return columns.isPresent()
          ? new SplitFile(name, path, true, table(text, columns.get()))
          : new SplitFile(name, path, false, list(text));
    } catch (IOException e) {
      throw new InputException(path + " cannot be read: " + Causes.of(e) + ". Repair it.", e);
    }
  }

  /** Reads a list of classes, whatever their names look like. */
  static SplitFile list(Path file) {
    try {
      List<Line> lines = list(Text.decode(Files.readAllBytes(file)).lines().toList());
      return new SplitFile(String.valueOf(file.getFileName()), file.toString(), false, lines);
    } catch (IOException e) {
      throw new InputException(file + " cannot be read: " + Causes.of(e) + ". Repair it.", e);
    }
  }

  /** Names a line, for messages. */
  String at(Line line) {
    return "line " + line.number() + " of " + path;
  }

  private static Optional<Columns> byHeader(List<String> text) {
    for (char separator : SEPARATORS) {
      for (Row row : head(text, separator)) {
        int image = row.find(FILE_HEADS);
        int label = row.find(LABEL_HEADS);
        // Words between spaces are more likely a title than a header.
        if (image >= 0 && label >= 0 && separator != ' ') {
          return Optional.of(new Columns(separator, row.line() + 1, image, label));
        }
      }
    }
    return Optional.empty();
  }

  /** Without a known header, two columns are clear enough if one of them names images. */
  private static Optional<Columns> byContent(List<String> text) {
    for (char separator : SEPARATORS) {
      for (Row row : head(text, separator)) {
        int[] filled =
            IntStream.range(0, row.cells().size()).filter(i -> !row.cell(i).isEmpty()).toArray();
        // A space before an image's name is part of its path.
        for (int i = 0; filled.length == 2 && i < (separator == ' ' ? 1 : 2); i++) {
          if (Pictures.isImageName(row.cell(filled[i]))) {
            return Optional.of(new Columns(separator, row.line(), filled[i], filled[1 - i]));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** Reads the first lines one by one, so that a title's stray quote hides nothing. */
  private static List<Row> head(List<String> text, char separator) {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < text.size() && rows.size() < HEAD; i++) {
      try {
        rows.addAll(rows(text.get(i), i + 1, separator));
      } catch (IOException e) {
        rows.add(new Row(i + 1, List.of()));
      }
    }
    return rows;
  }

  private static List<Line> table(List<String> text, Columns columns) throws IOException {
    String body = String.join("\n", text.subList(columns.firstLine() - 1, text.size()));
    return rows(body, columns.firstLine(), columns.separator()).stream()
        .filter(row -> Pictures.isImageName(row.cell(columns.image())) || !isAside(row))
        .map(row -> new Line(row.line(), row.cell(columns.image()), row.cell(columns.label())))
        .toList();
  }

  /** Tells whether a row is a comment, or the header again, as in joined files. */
  private static boolean isAside(Row row) {
    return row.cell(0).startsWith("#") || (row.find(FILE_HEADS) >= 0 && row.find(LABEL_HEADS) >= 0);
  }

  /** Returns the rows that are not blank, of a text that starts at the given line. */
  private static List<Row> rows(String text, int firstLine, char separator) throws IOException {
    List<Row> rows = new ArrayList<>();
    int line = firstLine;
    try (CsvParser parser = new CsvFactory().createParser(text)) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      parser.enable(CsvParser.Feature.TRIM_SPACES);
      while (parser.nextToken() == JsonToken.START_ARRAY) {
        List<String> cells = new ArrayList<>();
        int breaks = 0;
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
          cells.add(tidy(parser.getText()));
          breaks += (int) parser.getText().chars().filter(sign -> sign == '\n').count();
        }
        if (!cells.stream().allMatch(String::isEmpty)) {
          rows.add(new Row(line, cells));
        }
        line += 1 + breaks;
      }
    } catch (JsonProcessingException e) {
      throw new IOException("line " + line + " has a stray or unclosed quote", e);
    }
    return rows;
  }

  private static List<Line> list(List<String> text) {
    List<Line> lines = new ArrayList<>();
    for (int i = 0; i < text.size(); i++) {
      String entry = EMPTY_CELLS.matcher(tidy(text.get(i))).replaceAll("");
      if (entry.length() > 1 && entry.startsWith("\"") && entry.endsWith("\"")) {
        entry = tidy(entry.substring(1, entry.length() - 1).replace("\"\"", "\""));
      }
      if (!entry.isEmpty()) {
        lines.add(new Line(i + 1, "", entry));
      }
    }
    return lines;
  }

  private static String tidy(String cell) {
    return FileTree.canonical(PADDING.matcher(cell).replaceAll(""));
  }
}
