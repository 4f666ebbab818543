package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.tasksets.TableFixture.BIRDS;
import static org.maml4j.tasksets.TableFixture.SPECIES;
import static org.maml4j.tasksets.TableFixture.result;
import static org.maml4j.tasksets.TableFixture.rows;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.tasksets.internal.images.OneSplit;
import org.maml4j.tasksets.internal.rows.InputEncodings;
import org.maml4j.tasksets.internal.rows.RowDataSet;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.tables.InputEncoding;
import org.maml4j.tasksets.internal.tables.RowEncoding;

class TableTasksTest {
  private static final String PLAIN =
      "kind,x,colour\n"
          + "a,1,red\n"
          + "a,3,red\n"
          + "b,1,blue\n"
          + "b,3,red\n"
          + "c,10,green\n"
          + "c,6,blue\n"
          + "d,0,red\n"
          + "d,2,red\n";
  private static final TableColumns KIND = TableColumns.label("kind");

  @TempDir Path folder;
  private TableFixture files;

  @BeforeEach
  void start() {
    files = new TableFixture(folder);
  }

  private TableColumns listed(TableColumns columns) {
    files.write("lists/labels.train.txt", "a\nb\n");
    files.write("lists/labels.test.txt", "c\r\nd\r\n");
    return columns.classLists(folder.resolve("lists"));
  }

  private InputEncoding stored(Tasksets data) {
    return InputEncodings.fromJson(data.description().encoding());
  }

  @Test
  void numbersAndCategoriesAreFittedOnTheTrainingSplitAlone() {
    InputEncoding encoding = stored(files.open(PLAIN, listed(KIND)));
    assertThat(files.warnings).singleElement().asString().contains("row 6", "\"green\"");
    // The mean is 2 and the deviation 1; the categories are blue and red.
    RowEncoding.Rows read =
        encoding.read(
            files.write("new.csv", "Colour;X\ngreen;10\n\nblue;2,5\n"), false, warning -> {});
    assertThat(read.inputs()).isEqualTo(PlainArray.of(new float[] {8, 0, 0, 0.5f, 1, 0}, 2, 3));
    assertThat(read.lines()).containsExactly(2, 4);
    assertThatThrownBy(() -> encoding.read(folder.resolve("new.csv"), true, warning -> {}))
        .hasMessageContaining("lacks the column \"kind\"");
  }

  @Test
  void withoutAHeaderNewRowsMayLackTheLabel() {
    InputEncoding encoding =
        stored(files.open(PLAIN.substring(PLAIN.indexOf('a')), listed(TableColumns.label("1"))));
    for (String row : List.of("4,red", "z,4,red")) {
      assertThat(
              encoding.read(files.write("new.csv", row), false, warning -> {}).inputs().toFloats())
          .containsExactly(2, 0, 1);
    }
  }

  @Test
  void aStoredEncodingHoldsOnAnotherFile() {
    String encoding = files.open(PLAIN, listed(KIND)).description().encoding();
    Path other =
        files.write("other/test.csv", "colour,kind,x\nred,e,7\nred,e,7\nred,f,7\nred,f,7\n");
    Tasksets data =
        files.table(other, KIND).only(new OneSplit(Split.TEST, Set.of("a", "b"), encoding)).open();
    assertThat(data.test().task(0).supportX().toFloats()).containsExactly(5, 0, 1, 5, 0, 1);
  }

  @Test
  void aFileNamedTestStaysDealtForTheRunThatWasTrainedOnIt() {
    Path file = files.write("test.csv", BIRDS);
    Tasksets run = files.table(file, SPECIES).open();
    Tasksets again =
        files
            .table(file, SPECIES)
            .only(new OneSplit(Split.TEST, Set.of(), run.description().encoding()))
            .open();
    assertThat(again.test().classes()).hasSize(2).isEqualTo(run.test().classes());
  }

  @Test
  void aFileForEachSplitGivesWhatListsGive() {
    int cut = PLAIN.indexOf("c,10");
    files.write("parts/train.csv", PLAIN.substring(0, cut));
    files.write("parts/test.tsv", ("KIND,x,colour\n" + PLAIN.substring(cut)).replace(',', '\t'));
    assertThat(result(files.table(folder.resolve("parts"), KIND).open()))
        .isEqualTo(result(files.open(PLAIN, listed(KIND))));
    files.write("parts/val.csv", "kind,x,colour\na,1,red\n");
    assertThatThrownBy(() -> files.table(folder.resolve("parts"), KIND).open())
        .hasMessageContainingAll("\"a\" is in two splits", "--class-lists");
    assertThat(
            rows(files.table(folder.resolve("parts"), listed(KIND)).open())
                .inventory()
                .classes()
                .get(0)
                .images())
        .isEqualTo(3);
  }

  @Test
  void listsThatOverlapOrNameNoClassAreRefused() {
    TableColumns columns = listed(KIND);
    files.write("lists/val.txt", "a");
    assertThatThrownBy(() -> files.open(PLAIN, columns)).hasMessageContaining("two splits");
    files.write("lists/val.txt", "z");
    assertThatThrownBy(() -> files.open(PLAIN, columns))
        .hasMessageContainingAll("\"z\", on line 1", "no row");
  }

  @Test
  void aClassHasOneParent() {
    assertThatThrownBy(() -> files.open(PLAIN, KIND.parent("colour")))
        .hasMessageContainingAll("\"b\"", "row 4", "row 5");
  }

  @Test
  void textIsTfIdfOfUnitLength() {
    String texts = "kind,text\na,x\na,x\nb,x\nb,x y\nc,y\nc,y\nd,z\nd,z\n";
    InputEncoding encoding = stored(files.open(texts, listed(KIND.text("text"))));
    double[] features =
        encoding
            .read(files.write("new.csv", "text\nX, x. Y!\n"), false, warning -> {})
            .inputs()
            .toDoubles();
    // Each word fills two buckets: itself, and itself between spaces.
    double x = 1 + Math.log(2);
    double y = 1 + Math.log(5 / 2.0);
    double length = Math.sqrt(2 * (x * x + y * y));
    assertThat(features).hasSize(8192);
    assertThat(Arrays.stream(features).filter(value -> value != 0).sorted().toArray())
        .containsExactly(
            new double[] {x / length, x / length, y / length, y / length}, within(0.005));
  }

  @Test
  void aRegressionTaskIsDifferentRowsOfOneGroupWithTargetsThatTheUnitsRestore() {
    TableColumns columns = TableColumns.target("weight", "species").features("length");
    Tasksets data = files.table(files.write("birds.csv", BIRDS), columns).queries(2).open();
    DataSet.Units units = data.description().units();
    Set<Double> trained = new HashSet<>();
    for (int number = 0; number < 30; number++) {
      Task task = data.train().task(number);
      double[] targets = task.supportY().concat(task.queryY()).toDoubles();
      RowDataSet.Drawn drawn = rows(data).drawn(Split.TRAIN, number);
      List<RowDataSet.Example> all =
          Stream.concat(drawn.support().stream(), drawn.query().stream()).toList();
      assertThat(all)
          .hasSize(3)
          .doesNotHaveDuplicates()
          .allMatch(row -> row.name().equals(all.get(0).name()));
      for (int i = 0; i < targets.length; i++) {
        assertThat(units.offset() + units.scale() * targets[i])
            .isCloseTo(990 + 7 * (all.get(i).number() - 2), within(1e-3));
        trained.add(targets[i]);
      }
    }
    assertThat(trained.stream().mapToDouble(t -> t).sum()).isCloseTo(0, within(1e-5));
    assertThat(trained.stream().mapToDouble(t -> t * t).sum()).isCloseTo(6, within(1e-5));
    assertThat(rows(data).inventory().classes()).hasSize(6);
    assertThatThrownBy(() -> files.table(folder.resolve("birds.csv"), columns).queries(3).open())
        .hasMessageContainingAll("has 3 rows", "need 4");
  }

  @Test
  void theRowsOfATaskCanBeShownAsTheyWereWritten() {
    Tasksets data = files.open(BIRDS, SPECIES);
    List<RowDataSet.Example> support = rows(data).drawn(Split.TEST, 3).support();
    assertThat(support)
        .map(RowDataSet.Example::name)
        .isEqualTo(data.test().task(3).classes().stream().map(data.classNames()::get).toList());
    for (RowDataSet.Example row : support) {
      assertThat(row.name() + "," + String.join(",", row.cells().values()))
          .isEqualTo(BIRDS.lines().toList().get(row.number() - 1));
    }
  }
}
