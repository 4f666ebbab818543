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

/** Writes tables that a spreadsheet opens without running any of their text. */
public final class Csv {
  private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@]|[\t\r]");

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
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}
