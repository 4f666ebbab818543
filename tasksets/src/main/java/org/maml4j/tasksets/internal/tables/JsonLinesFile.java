package org.maml4j.tasksets.internal.tables;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Text;

/** A JSON object on each line, or one list of objects. The first objects' keys are the columns. */
record JsonLinesFile(Text.Source text, List<Column> columns, List<TableRow> head)
    implements TableFile {
  // Python writes NaN, which is then reported as any missing value is.
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  static JsonLinesFile open(Text.Source text) throws IOException {
    List<String> keys = new ArrayList<>();
    List<TableRow> head = new ArrayList<>();
    long[] cells = {0};
    read(
        text,
        keys,
        row -> {
          head.add(row);
          cells[0] += row.cells().stream().mapToLong(cell -> cell.length() + 1L).sum();
          return head.size() < HEAD_ROWS && cells[0] < HEAD_CHARACTERS;
        });
    return new JsonLinesFile(
        text,
        IntStream.range(0, keys.size())
            .mapToObj(i -> new Column(Cells.canonical(Cells.stripped(keys.get(i))), i + 1))
            .toList(),
        head);
  }

  /** Hands over rows for as long as more are wanted, and adds each new key to the list. */
  private static void read(Text.Source text, List<String> keys, Predicate<TableRow> wantsMore)
      throws IOException {
    Map<String, Integer> places = new HashMap<>();
    int line = 1;
    try (JsonParser parser = JSON.createParser(text.open())) {
      JsonToken token = parser.nextToken();
      boolean listed = token == JsonToken.START_ARRAY;
      int count = 0;
      for (token = listed ? parser.nextToken() : token; token != null; token = parser.nextToken()) {
        line = parser.currentTokenLocation().getLineNr();
        if (listed && token == JsonToken.END_ARRAY) {
          continue;
        } else if (token != JsonToken.START_OBJECT) {
          throw new InputException(
              "Line %s of %s is not a JSON object. Write one on each line, such as {\"text\": \"hello\", \"label\": \"greeting\"}."
                  .formatted(line, text.file()));
        }
        List<String> cells = new ArrayList<>(Collections.nCopies(keys.size(), ""));
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
          int place = places.computeIfAbsent(parser.currentName(), key -> keys.size());
          if (place == keys.size()) {
            keys.add(parser.currentName());
            cells.add("");
            TableLimits.requireColumns(text.file(), keys.size());
          }
          cells.set(place, value(parser));
        }
        count++;
        if (!wantsMore.test(new TableRow(listed ? count : line, cells))) {
          return;
        }
      }
    } catch (JsonProcessingException e) {
      throw new InputException(
          "Line %s of %s is not valid JSON: %s. Mend it, or a line just above it."
              .formatted(
                  e.getLocation() == null ? line : e.getLocation().getLineNr(),
                  text.file(),
                  Cells.quoted(e.getOriginalMessage())),
          e);
    }
  }

  private static String value(JsonParser parser) throws IOException {
    JsonToken token = parser.nextToken();
    if (token.isStructStart()) {
      parser.skipChildren();
      return Cells.NESTED;
    }
    return token == JsonToken.VALUE_NULL ? "" : Cells.stripped(parser.getText());
  }

  @Override
  public Path path() {
    return text.file();
  }

  @Override
  public boolean favoursPoint() {
    return true;
  }

  @Override
  public void scan(Consumer<TableRow> each, Consumer<String> warn) throws IOException {
    List<String> keys = new ArrayList<>();
    read(
        Text.of(path()),
        keys,
        row -> {
          each.accept(row);
          return true;
        });
    if (keys.size() > columns.size()) {
      warn.accept(
          "The key %s of %s is left out, as the first %s rows lack it."
              .formatted(Cells.quoted(keys.get(columns.size())), path(), head.size()));
    }
  }

  @Override
  public boolean hasRowsAsLines() {
    return !path().toString().toLowerCase(Locale.ROOT).endsWith(".json");
  }
}
