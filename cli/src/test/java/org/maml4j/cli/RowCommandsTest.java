package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.run.OpenData;
import org.maml4j.experiments.internal.run.ReplicaSpec;
import org.maml4j.experiments.internal.run.Restored;
import org.maml4j.experiments.internal.run.Saved;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.OneSplit;

/** The commands that use a run, on tables, vectors and arrays. */
class RowCommandsTest extends CommandLineFixture {
  private static final String QUICK =
      " --meta-batch-size 2 --valid-every 0 --valid-tasks 2 --test-tasks 0 --workers 1"
          + " --runs-dir DIR/runs";
  private static final String KINDS =
      " --dataset table --data-dir DIR/kinds.csv --label kind --ways 3 --shots 2";
  private static final String SENSORS =
      " --dataset table --data-dir DIR/sensors.csv --target heat --task-by sensor";
  private static final String NEAREST = " --algorithm protonet --model mlp --iterations 1";

  private void write(String name, String... lines) throws IOException {
    Files.write(dir.resolve(name), List.of(lines));
  }

  /** Class k lies around x = 100 k + shift. */
  private void kinds(String file, String name, int shift) throws IOException {
    Random random = new Random(shift);
    List<String> lines = new ArrayList<>(List.of("kind,x,colour"));
    for (int i = 0; i < 15 * 6; i++) {
      int kind = i / 6;
      double x = 100 * kind + shift + random.nextDouble();
      lines.add(name + kind + "," + x + "," + (i % 2 == 0 ? "<b>red" : "blue"));
    }
    Files.write(dir.resolve(file), lines);
  }

  /** Sensor s reads 5000 + 100 s, whatever the load. */
  private void sensors() throws IOException {
    List<String> lines = new ArrayList<>(List.of("sensor,load,heat"));
    for (int i = 0; i < 15 * 10; i++) {
      lines.add("s" + i / 10 + "," + i % 10 + "," + (5000 + 100 * (i / 10)));
    }
    Files.write(dir.resolve("sensors.csv"), lines);
  }

  private String train(String options) {
    Reply reply = ask("train" + QUICK + options);
    assertThat(reply.status()).as(reply.err()).isZero();
    return "DIR/runs/" + reply.out().split(" ", -1)[1];
  }

  private String printed(String line) {
    Reply reply = ask(line);
    assertThat(reply.status()).as(reply.err()).isZero();
    return reply.out();
  }

  private JsonNode json(String line) throws IOException {
    return Json.parse(printed(line + " --json"));
  }

  @Test
  void rowsAreNamedWithoutTheDataSetAndLabelsStayTextInTheCsv() throws IOException {
    kinds("kinds.csv", "k", 0);
    String run = train(KINDS + NEAREST + " --keep-every 1");
    printed("average " + run + " --last 1 --out DIR/mean.safetensors");
    Files.delete(dir.resolve("kinds.csv"));
    write("support.csv", "Colour,X,Kind", "blue,0,007", "blue,700,=1+1", "blue,1400,1-2");
    write("new.csv", "x,colour", "1399,blue", "1,blue", "701,blue");
    String files = " --support DIR/support.csv DIR/new.csv";

    JsonNode answers = json("predict " + run + files + " --csv DIR/out.csv");
    assertThat(answers.findValuesAsText("label")).containsExactly("1-2", "007", "=1+1");
    assertThat(answers.findValuesAsText("row")).containsExactly("2", "3", "4");
    assertThat(Files.readString(dir.resolve("out.csv")))
        .startsWith("file,row,label,probability\r\n")
        .contains("'1-2", "'007", "'=1+1");
    assertThat(json("predict DIR/mean.safetensors" + files)).isEqualTo(answers);
    assertThat(refusal("predict " + run + files + " --csv DIR/new.csv")).contains("would replace");
    write("one.csv", "colour,x,kind", "blue,0,a", "blue,1,a");
    assertThat(refusal("predict " + run + " --support DIR/one.csv DIR/new.csv"))
        .contains("only the class \"a\"");
  }

  @Test
  void eachGroupGetsValuesInItsOwnUnits() throws IOException {
    sensors();
    String run = train(SENSORS + " --algorithm maml --model mlp --iterations 0");
    write("support.csv", "sensor,load,heat", "a,4,5200", "b,4,6100", "a,5,5200", "b,5,6100");
    write("new.csv", "load,sensor", "4,b", "5,a", "5,b");
    String predict =
        "predict " + run + " --adaptation-steps 200 --fast-lr 0.05 --support DIR/support.csv";

    JsonNode answers = json(predict + " DIR/new.csv");
    assertThat(answers.findValuesAsText("group")).containsExactly("b", "a", "b");
    assertThat(answers.findValues("value").stream().mapToDouble(JsonNode::asDouble).toArray())
        .containsExactly(new double[] {6100, 5200, 6100}, within(30.0));
    write("other.csv", "load,sensor", "4,a", "4,c");
    assertThat(refusal(predict + " DIR/other.csv")).contains("row 3", "the group \"c\"");
    write("none.csv", "load", "4");
    assertThat(refusal(predict + " DIR/none.csv")).contains("has 2 groups", "--task-by");
  }

  @Test
  void arraysServeARunWithoutAnEncoding() throws IOException {
    String run = train(" --dataset sinusoid --iterations 0");
    PlainArray x = PlainArray.of(new float[] {1}, 1, 1);
    try (OutputStream out = Files.newOutputStream(dir.resolve("a.safetensors"))) {
      new Safetensors(Map.of("x", x, "y", PlainArray.of(new float[] {3}, 1)), Map.of())
          .writeTo(out);
    }
    JsonNode answers =
        json(
            "predict "
                + run
                + " --adaptation-steps 60 --fast-lr 0.05 --support DIR/a.safetensors"
                + " DIR/a.safetensors");
    assertThat(answers.get(0).path("value").asDouble()).isCloseTo(3, within(0.05));
  }

  @Test
  void trainedClassesAndGroupsAreNotTested() throws IOException {
    kinds("kinds.csv", "k", 0);
    kinds("renamed.csv", "other", 0);
    sensors();
    String kinds = train(KINDS + NEAREST);
    String eval = " --test-tasks 50 --split-seed 2";
    assertThat(refusal("eval " + kinds + eval)).contains("test classes of table");
    assertThat(refusal("eval " + kinds + eval + " --data-dir DIR/renamed.csv"))
        .contains("whose rows are identical");
    assertThat(remarks("eval " + kinds + " --test-tasks 50")).contains("Only 30 rows underlie");
    assertThat(refusal("eval " + train(SENSORS + " --iterations 1") + eval))
        .contains("test groups of table", "each group in one split");
  }

  @Test
  void rowsThatManyClassesHaveAreNoCopies() throws IOException {
    List<String> lines = new ArrayList<>(List.of("kind,x,colour"));
    for (int i = 0; i < 15 * 6; i++) {
      lines.add("k" + i / 6 + "," + i % 6 + ",blue");
    }
    Files.write(dir.resolve("kinds.csv"), lines);
    assertThat(remarks("eval " + train(KINDS + NEAREST) + " --test-tasks 1"))
        .doesNotContain("identical");
  }

  @Test
  void anotherFileIsEncodedAsInTrainingByEvalButNotByInit() throws IOException {
    kinds("kinds.csv", "k", 0);
    kinds("shifted.csv", "new", 5000);
    String run = train(KINDS + NEAREST);
    Path folder = Path.of(run.replace("DIR", dir.toString()));
    Config other = Config.defaults().with("data-dir", dir.resolve("shifted.csv"));
    try (Restored restored = Restored.open(folder, "last", Split.TEST, other, new Listener() {})) {
      // The training split's x lies from 0 to 1401, so its deviation is at most 701.
      double[] inputs = restored.tasksets().test().task(0).supportX().toDoubles();
      assertThat(inputs[0]).isGreaterThan((5000 - 1401) / 701.0);
      RunSpec spec = restored.trainer().spec();
      OneSplit only = new Saved(folder, restored.checkpoint(), spec).only(Split.TEST);
      String sent =
          Json.line(ReplicaSpec.of(Map.of(), new OpenData(restored.tasksets(), spec, only)));
      try (OpenData copy = Json.read(sent, ReplicaSpec.class).open()) {
        assertThat(copy.tasksets().test().task(0).supportX().toDoubles()).isEqualTo(inputs);
      }
    }
    String again = "train" + QUICK + NEAREST + " --init " + run;
    assertThat(remarks(again + KINDS)).doesNotContain("encoding");
    assertThat(remarks(again + KINDS.replace("kinds", "shifted"))).contains("another encoding");
  }

  @Test
  void dataAndReportsShowRowsAsTheyWereWritten() throws IOException {
    kinds("kinds.csv", "<i>", 0);
    sensors();
    assertThat(printed("data" + SENSORS)).startsWith("table: 15 groups, 150 rows of 1 feature");
    assertThat(json("data" + KINDS.replace(" --ways 3 --shots 2", "")).path("examples").asInt())
        .isEqualTo(90);
    printed("report " + train(KINDS + NEAREST) + " --out DIR/a.html");
    assertThat(Files.readString(dir.resolve("a.html")))
        .contains("&lt;b&gt;red", "&lt;i&gt;", "of 6 queries are right")
        .doesNotContain("<b>", "<i>");
    printed("report " + train(SENSORS + " --iterations 0") + " --out DIR/b.html");
    assertThat(Files.readString(dir.resolve("b.html"))).containsPattern(" at [56]\\d00<");
  }

  @Test
  void unevenTasksArePaddedAndCounted() throws IOException {
    kinds("kinds.csv", "k", 0);
    printed(
        "episodes --count 8 --out DIR/e.safetensors"
            + KINDS.replace("--ways 3 --shots 2", "--ways 2..4 --shots 1..3 --queries 2"));
    Map<String, PlainArray> tensors = Safetensors.read(dir.resolve("e.safetensors")).tensors();
    long[] counts = tensors.get("support_count").toLongs();
    for (int task = 0; task < 8; task++) {
      long[] labels = tensors.get("support_y").rows(task).toLongs();
      int count = (int) counts[task];
      assertThat(Arrays.copyOf(labels, count)).contains(0, 1).doesNotContain(-1);
      assertThat(Arrays.stream(labels, count, labels.length)).allMatch(label -> label == -1);
    }
  }
}
