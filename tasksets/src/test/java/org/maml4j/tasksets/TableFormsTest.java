package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.maml4j.tasksets.TableFixture.BIRDS;
import static org.maml4j.tasksets.TableFixture.SPECIES;
import static org.maml4j.tasksets.TableFixture.result;
import static org.maml4j.tasksets.TableFixture.rows;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;

class TableFormsTest {
  @TempDir Path folder;
  private TableFixture files;

  @BeforeEach
  void start() {
    files = new TableFixture(folder);
  }

  @Test
  void aSpreadsheetsFileGivesTheCleanFilesResult() {
    List<Object> clean = result(files.open(BIRDS, SPECIES));
    String german = BIRDS.replace(',', ';').replace('.', ',').replaceAll(";1(\\d{3});", ";1.$1;");
    String sheet =
        "Birds, by site;;;\r\n;;;\r\n"
            + german.replace("species", " Species ").replace("\n", "\r\n;;;\r\n");
    for (byte[] bytes :
        List.of(
            ("\uFEFF" + sheet).getBytes(StandardCharsets.UTF_8),
            sheet.getBytes(Charset.forName("windows-1252")),
            BIRDS.replace(',', '\t').getBytes(StandardCharsets.UTF_16),
            BIRDS.replaceAll("[^,\n]+", "\"$0\"").getBytes(StandardCharsets.UTF_8),
            BIRDS
                .replaceAll("(?m)^", ",")
                .replace("\n", ",,\n")
                .getBytes(StandardCharsets.UTF_8))) {
      assertThat(result(files.table(files.write("sheet.csv", bytes), SPECIES).open()))
          .isEqualTo(clean);
    }
    assertThat(files.warnings)
        .hasSize(2)
        .allMatch(text -> text.contains("title: \"Birds, by site\""));
  }

  @Test
  void jsonLinesAndColumnsByNumberGiveTheSameResult() {
    List<Object> clean = result(files.open(BIRDS, SPECIES));
    String bare = BIRDS.substring(BIRDS.indexOf('\n') + 1);
    String json =
        bare.replaceAll(
            "(.*),(.*),(.*),(.*)",
            "{\"species\":\"$1\",\"length\":$2,\"weight\":\"$3\",\"site\":\"$4\"}");
    assertThat(result(files.table(files.write("a.jsonl", json), SPECIES).open())).isEqualTo(clean);
    // The fingerprint, which comes first, covers the columns' names.
    assertThat(result(files.open(bare, TableColumns.label("1"))))
        .endsWith(clean.get(1), clean.get(2), clean.get(3));
    assertThat(result(files.open(BIRDS, TableColumns.label("1").features("SITE", "2", "Weight"))))
        .isEqualTo(clean);
    assertThat(result(files.open(BIRDS.replace("7.25", "7.5"), SPECIES)).get(0))
        .isNotEqualTo(clean.get(0));
  }

  @Test
  void aMarkThatCouldSetOffThousandsIsRefusedUntilItIsNamed() {
    String table = BIRDS.replace(',', ';').replaceAll("\\d+\\.25", "1.250");
    assertThatThrownBy(() -> files.open(table, SPECIES))
        .hasMessageContainingAll("Row 2", "\"1.250\"", "\"length\"", "--decimal comma");
    assertThat(rows(files.open(table, SPECIES.decimalComma(true))).example(0, 0).cells())
        .containsEntry("length", "1250");
    assertThat(rows(files.open(table, SPECIES.decimalComma(false))).example(0, 0).cells())
        .containsEntry("length", "1.25");
  }

  @Test
  void aFirstRowThatCouldBeAHeaderIsRefusedUntilItIsNamed() {
    String words = BIRDS.replaceAll(",.*,", ",");
    TableColumns columns = TableColumns.label("1");
    assertThatThrownBy(() -> files.open(words, columns))
        .hasMessageContainingAll("Row 1", "--header present");
    assertThat(files.open(words, columns.header(true)).classNames()).hasSize(6);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "grèbe,,1018,south | no value in column \"length\"",
        "grèbe,NaN,1018,south | missing value",
        "grèbe,4 cm,1018,south | \"4 cm\" in column \"length\", which is not a plain number",
        "grèbe,1e39,1018,south | too large",
        "grèbe,\"4,5\",1018,south | decimal mark is a point",
        "grèbe,4,25,1018,south | has 5 cells",
        "grèbe,4.25,1018 | no value in column \"site\"",
        "grèbe,4.25,1018,NA | --categories site",
        ",4.25,1018,south | no value in column \"species\"",
        "grèbe,4.25,1018,\"south | unclosed quote"
      })
  void aBadValueIsNamedWithItsRow(String row, String cause) {
    assertThatThrownBy(() -> files.open(BIRDS.replace("grèbe,4.25,1018,south", row), SPECIES))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("Row 6 of", cause);
  }

  @Test
  void columnsThatCannotBeMeantAreRefused() {
    assertThatThrownBy(() -> files.open(BIRDS, TableColumns.label("kind")))
        .hasMessageContainingAll("--label names \"kind\"", "\"species\", \"length\"");
    assertThatThrownBy(() -> files.open(BIRDS, SPECIES.features("1")))
        .hasMessageContaining("--label and --features both name");
    assertThatThrownBy(() -> files.open(BIRDS.replace("weight", "species"), SPECIES))
        .hasMessageContaining("Columns 1 and 3");
    String ids =
        IntStream.range(0, 30)
            .mapToObj(i -> "c" + i % 6 + ",id" + i + "\n")
            .collect(Collectors.joining("", "species,id\n", ""));
    assertThatThrownBy(() -> files.open(ids, SPECIES)).hasMessageContaining("--ignore id");
    assertThatThrownBy(() -> files.open("PK\3\4", SPECIES)).hasMessageContaining("Save a workbook");
    assertThatThrownBy(() -> files.open("species,x\n", SPECIES)).hasMessageContaining("no rows");
  }

  @Test
  void theRowNumbersOfPandasAreLeftOutWithAWarning() {
    List<String> lines = BIRDS.lines().toList();
    String indexed =
        IntStream.range(0, lines.size())
            .mapToObj(i -> (i == 0 ? "" : String.valueOf(i - 1)) + "," + lines.get(i))
            .collect(Collectors.joining("\n"));
    assertThat(result(files.open(indexed, SPECIES))).isEqualTo(result(files.open(BIRDS, SPECIES)));
    assertThat(files.warnings).singleElement().asString().contains("Column 1", "left out");
  }
}
