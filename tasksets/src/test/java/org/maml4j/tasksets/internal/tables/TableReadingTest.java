package org.maml4j.tasksets.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.tasksets.TableColumns;
import org.maml4j.tasksets.internal.text.Ngrams;

class TableReadingTest {
  private static final TableOptions OPTIONS = new TableOptions(TableColumns.label("kind").values());

  private static Table read(String text, TableOptions options) throws IOException {
    Path file = Files.writeString(Files.createTempFile("table", ".csv"), text);
    try {
      return Table.read(List.of(file), options, null, warning -> {});
    } finally {
      Files.delete(file);
    }
  }

  @Property(tries = 60, seed = "1")
  void numbersReadBackInAnyLocalesSpelling(
      @ForAll @Size(min = 1, max = 8) List<Integer> cents,
      @ForAll @IntRange(max = 3) int locale,
      @ForAll boolean grouped)
      throws IOException {
    Locale place = Locale.forLanguageTag(List.of("en-US", "de-DE", "fr-FR", "de-CH").get(locale));
    DecimalFormat format =
        new DecimalFormat(grouped ? "#,##0.00" : "0.00", DecimalFormatSymbols.getInstance(place));
    Table table =
        read(
            cents.stream()
                .map(each -> "a;" + format.format(BigDecimal.valueOf(each, 2)))
                .collect(Collectors.joining("\n", "kind;x\n", "")),
            OPTIONS);
    for (int row = 0; row < cents.size(); row++) {
      assertThat(new BigDecimal(table.cells(row).get("x")))
          .isEqualByComparingTo(BigDecimal.valueOf(cents.get(row), 2));
    }
  }

  @Property(tries = 60, seed = "2")
  void quotedCellsReadBackWhateverSeparatorsTheyHold(
      @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 5) Integer> signs,
      @ForAll @IntRange(max = 3) int separator)
      throws IOException {
    String text =
        signs.stream()
            .map(i -> ",;|\t\"\n".charAt(i) + "w")
            .collect(Collectors.joining("", "w", ""));
    char between = ",;|\t".charAt(separator);
    String row = "a" + between + '"' + text.replace("\"", "\"\"") + "\"\n";
    Table table =
        read(
            "kind" + between + "text\n" + row + row,
            new TableOptions(TableColumns.label("kind").text("text").values()));
    assertThat(table.cells(1)).containsEntry("text", text.replaceAll("\\s", " "));
    assertThat(table.number(1)).isEqualTo(3);
  }

  @Test
  void aTableTooLargeForTheHeapIsRefusedBeforeItIsParsed(@TempDir Path folder) throws IOException {
    Path path = Files.writeString(folder.resolve("long.csv"), "kind,x\n" + "a,1\n".repeat(40_000));
    TableFile file = TableFile.open(path, HeaderSearch.of(OPTIONS));
    Schema schema = Schema.choose(file, OPTIONS, warning -> {});
    new TableLimits(schema, 4 << 20).foresee(file);
    assertThatThrownBy(() -> new TableLimits(schema, 1 << 20).foresee(file))
        .hasMessageContainingAll("two thirds", "-Xmx");
  }

  @Test
  void theBucketsOfATextNeverChange() {
    // FNV-1a of "a" as a word and of " a ", mixed and reduced in Python.
    assertThat(Arrays.stream(Ngrams.count("A", 8192)).map(entry -> entry >>> 8))
        .containsExactly(283, 2131);
  }

  private static List<String> warnings(Path folder, String text, TableColumns columns)
      throws IOException {
    List<String> warnings = new ArrayList<>();
    Table.read(
        List.of(Files.writeString(folder.resolve("t.csv"), text)),
        new TableOptions(columns.values()),
        null,
        warnings::add);
    return warnings;
  }

  @Test
  void rowsThatStrayQuotesSwallowAreReported(@TempDir Path folder) throws IOException {
    TableColumns columns = TableColumns.label("kind").text("text");
    assertThat(warnings(folder, "kind\ttext\na\t\"one\nb\ttwo\nc\tthree\"\nd\tfour\n", columns))
        .singleElement()
        .asString()
        .contains("Row 2", "further rows");
    assertThat(warnings(folder, "kind\ttext\na\t\"one\ntwo\"\nd\tfour\n", columns)).isEmpty();
  }

  @Test
  void aRowThatMayHaveShiftedIsReported(@TempDir Path folder) throws IOException {
    assertThat(
            warnings(
                folder,
                "kind,x,note\na,5,7\nb,9\nc,4,2\n",
                TableColumns.label("kind").features("x")))
        .singleElement()
        .asString()
        .contains("Row 3", "fewer cells");
  }

  @Test
  void aDecimalCommaInTrainingLeavesThePointsOfLaterFiles(@TempDir Path folder) throws IOException {
    Table table =
        read(
            "kind;x\na;-1,000\nb;1,000\n",
            new TableOptions(TableColumns.label("kind").decimalComma(true).values()));
    RowEncoding encoding = RowEncoding.fit(table, new int[] {0, 1}, "", warning -> {});
    for (Path later :
        List.of(
            Files.writeString(folder.resolve("q.jsonl"), "{\"x\": 1.125}"),
            Files.writeString(folder.resolve("q.csv"), "id,x\nq,1.125\n"))) {
      assertThat(encoding.read(later, false, warning -> {}).inputs().toDoubles())
          .containsExactly(1.125);
    }
  }

  @Test
  void swappedNamesMakeOtherData() throws IOException {
    String layout = read("kind,x,y\na,5,7\n", OPTIONS).layout();
    assertThat(read("kind,X,Y\na,5,7\n", OPTIONS).layout()).isEqualTo(layout);
    assertThat(read("kind,y,x\na,5,7\n", OPTIONS).layout()).isNotEqualTo(layout);
  }
}
