package org.maml4j.experiments.internal.analysis;

import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.options.Extension;
import org.maml4j.experiments.internal.store.Disk;

/** Writes tables that a spreadsheet opens without running or converting any of their text. */
public final class Csv {
  /** With the full-width signs, which some spreadsheets take for the others. */
  private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}]*[=+\\-@＝＋－＠]|[\t\r]");

  private static final String WORDS_OF_DATES =
      "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
          + "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|am|pm";

  /**
   * What is read as a number, a date, a time, a truth value or an error, or loses its first sign.
   */
  private static final Pattern CONVERTED =
      Pattern.compile(
          "(?isU)(?=.*\\d)(?:[\\d\\s\\p{Sc}.,:/%()+'\\-]|(?<=[\\d.])[etz]|"
              + WORDS_OF_DATES
              + ")++|\\s*(?:true|false)\\s*|#[a-z/0]+[!?]?|'.*");

  /** A spreadsheet shows these as they are written, and saves them so. */
  private static final Pattern WHOLE_NUMBER = Pattern.compile("0|[1-9][0-9]{0,10}");

  private Csv() {}

  /** Refuses now a place that could not be written after the work is done. */
  public static void requireWritable(Path file) {
    Extension.require("csv", file, "csv", "txt");
    Path folder = file.toAbsolutePath().getParent();
    while (folder != null && !Files.exists(folder)) {
      folder = folder.getParent();
    }
    if (Files.isDirectory(file)
        || folder == null
        || !Files.isDirectory(folder)
        || !Files.isWritable(folder)) {
      throw new InputException(
          "Cannot write %s: it is a folder, or not in one that can be written. Choose another --csv."
              .formatted(file));
    }
  }

  static void write(Path file, List<List<@Nullable Object>> rows) {
    Disk.writeOutput(file, out -> out.write(text(rows).getBytes(StandardCharsets.UTF_8)));
  }

  /** Writes rows of users' text. */
  public static void writeMarked(Path file, List<List<@Nullable Object>> rows) {
    Disk.writeOutput(file, out -> out.write(marked(text(rows)).getBytes(StandardCharsets.UTF_8)));
  }

  /** Beyond ASCII, Excel needs a byte-order mark to read UTF-8. */
  public static String marked(String text) {
    return text.chars().allMatch(sign -> sign < 128) ? text : "\uFEFF" + text;
  }

  static String text(List<List<@Nullable Object>> rows) throws IOException {
    return new CsvMapper()
        .writer(CsvSchema.emptySchema().withLineSeparator("\r\n"))
        .writeValueAsString(
            rows.stream().map(row -> row.stream().map(Csv::cell).toList()).toList());
  }

  private static Object cell(@Nullable Object value) {
    if (value == null || (value instanceof Double number && !Double.isFinite(number))) {
      return "";
    } else if (value instanceof Number) {
      return value;
    }
    String text = value instanceof String words ? words : Columns.text(value);
    boolean converted =
        value instanceof String
            && CONVERTED.matcher(text).matches()
            && !WHOLE_NUMBER.matcher(text).matches();
    return converted || FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}
