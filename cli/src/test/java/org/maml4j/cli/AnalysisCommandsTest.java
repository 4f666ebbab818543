package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;

class AnalysisCommandsTest {
  private static final String QUICK =
      " --iterations 4 --meta-batch-size 2 --valid-every 2 --valid-tasks 4 --test-tasks 6";
  private static final String WAVES = " --dataset sinusoid" + QUICK;

  @TempDir Path dir;

  private record Reply(int status, String out, String err) {}

  /** Runs a command on the runs in the temporary folder, for which {@code DIR} stands. */
  private Reply reply(String line) {
    List<String> words = new ArrayList<>();
    for (String word : (line + " --runs-dir DIR/runs").split(" ")) {
      words.add(word.replace("DIR", dir.toString()));
    }
    StringWriter results = new StringWriter();
    StringWriter log = new StringWriter();
    Main main = new Main(new PrintWriter(results), new PlainDisplay(new PrintWriter(log)));
    return new Reply(main.run(words.toArray(String[]::new)), results.toString(), log.toString());
  }

  private JsonNode json(String line) throws IOException {
    Reply reply = reply(line + " --json");
    assertThat(reply.status()).as(reply.err()).isZero();
    return new ObjectMapper().readTree(reply.out());
  }

  private String train(String options) throws IOException {
    return json("train " + options).get("run").asText();
  }

  private String report(String runs) throws IOException {
    json("report " + runs + " --out DIR/report.html");
    return Files.readString(dir.resolve("report.html"));
  }

  @Test
  void sweepGoesOnAfterADivergedRunAndResumes() throws IOException {
    String sweep =
        "sweep --grid fast-lr=1e30,0.01 --grid seed=1,2 --grid tag==1+1 --csv DIR/a.csv" + WAVES;
    JsonNode first = json(sweep);
    assertThat(first.at("/groups/0/options/fast-lr").asDouble()).isEqualTo(0.01);
    double one = first.at("/groups/0/runs/0/test/loss").asDouble();
    double two = first.at("/groups/0/runs/1/test/loss").asDouble();
    assertThat(first.at("/groups/0/test/mean").asDouble()).isCloseTo((one + two) / 2, within(1e-9));
    // scipy.stats.t.ppf(0.975, 1)
    assertThat(first.at("/groups/0/test/ci95").asDouble())
        .isCloseTo(12.7062047362 * Math.abs(one - two) / 2, within(1e-6));
    assertThat(first.at("/groups/1/diverged").asInt()).isEqualTo(2);
    assertThat(first.at("/groups/1/validation/mean").isNull()).isTrue();
    List<String> csv = Files.readAllLines(dir.resolve("a.csv"));
    assertThat(csv).hasSize(3);
    assertThat(csv.get(1)).startsWith("0.01,\"'=1+1\",2,0,loss,");

    Path weights =
        Path.of(first.at("/groups/0/runs/0/dir").asText(), "checkpoints", "last.safetensors");
    Object written = Files.getLastModifiedTime(weights);
    assertThat(json(sweep)).isEqualTo(first);
    assertThat(Files.getLastModifiedTime(weights)).isEqualTo(written);
    assertThat(reply(sweep + " --iterations 2").err())
        .contains("4 iterations already", "Nothing was trained");
    assertThat(report(first.at("/groups/1/runs/0/run").asText())).contains(">diverged<");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--grid fast-lr=0.1,-1 | fast-lr=-1",
        "--grid fastlr=0.1 | Did you mean",
        "--grid optimizer=sgd,adam --momentum 0.9 | optimizer=adam",
        "--grid adapt=*,nothing.* | nothing.*",
        "--grid ways=5,101 | ways=101",
        "--grid seed=1,1.0 | the same run",
        "--grid test-shots=1,2 | the same run",
        "--grid seed=1 --grid seed=2 | twice",
        "--grid seed=1 --csv DIR | --csv"
      })
  void sweepChecksEveryCombinationBeforeTraining(String options, String words) {
    Reply reply = reply("sweep --dataset glyphs " + options + QUICK);
    assertThat(reply.status()).isEqualTo(2);
    assertThat(reply.err()).contains(words);
    assertThat(dir.resolve("runs")).doesNotExist();
  }

  @Test
  void sweepRefusesTrainedClassesBeforeTraining() throws IOException {
    String glyphs = " --dataset glyphs --width 8" + QUICK;
    String init = " --init DIR/runs/" + train(glyphs.strip()) + "/checkpoints/last.safetensors";
    assertThat(reply("sweep --grid split-seed=0,1" + init + glyphs).err())
        .contains("split-seed=1", "--allow-trained-classes", "Nothing was trained");
    assertThat(json("runs").get("runs")).hasSize(1);
  }

  @Test
  void optionsFromElsewhereReachTrainSweepAndEpisodes() throws IOException {
    Files.writeString(dir.resolve("a.yaml"), "shots: 3\nseed: 7\n");
    String sources = "--preset sinusoid --config DIR/a.yaml";
    String run = train(sources + " --seed 8" + QUICK);
    JsonNode options =
        new ObjectMapper()
            .readTree(dir.resolve("runs/" + run + "/config.json").toFile())
            .get("options");
    assertThat(options.get("dataset").asText()).isEqualTo("sinusoid");
    assertThat(options.get("shots").asInt()).isEqualTo(3);
    assertThat(options.get("seed").asInt()).isEqualTo(8);
    assertThat(train("--from " + run)).isEqualTo(run);

    json(
        "episodes --dataset sinusoid --shots 3 --seed 8 --queries "
            + options.get("queries")
            + " --out DIR/typed.safetensors");
    for (String source : List.of(sources + " --seed 8", "--from " + run.substring(0, 4))) {
      assertThat(json("sweep --grid seed=8 " + source + QUICK).at("/groups/0/runs/0/run").asText())
          .isEqualTo(run);
      json("episodes --out DIR/taken.safetensors " + source);
      assertThat(dir.resolve("taken.safetensors"))
          .hasSameBinaryContentAs(dir.resolve("typed.safetensors"));
      Files.delete(dir.resolve("taken.safetensors"));
    }
  }

  @Test
  void damagedFolderDoesNotHideTheOthers() throws IOException {
    assertThat(reply("runs").out()).contains("no runs");
    String damaged = train("--seed 1" + WAVES);
    train("--shots 2" + WAVES);
    train("--shots 3" + WAVES);
    Files.writeString(dir.resolve("runs").resolve(damaged).resolve("config.json"), "{\"opti");
    JsonNode table = json("runs");
    assertThat(table.get("runs")).hasSize(2);
    assertThat(table.at("/runs/0/options").fieldNames()).toIterable().containsExactly("shots");
    assertThat(table.at("/runs/0/validation/loss").asDouble())
        .isLessThan(table.at("/runs/1/validation/loss").asDouble());
    assertThat(table.at("/damaged/0/dir").asText()).endsWith(damaged);
    assertThat(reply("runs").out()).contains("finished", "Cannot read", "different tasks");
  }

  @Test
  void compareChoosesItsIntervalByWhatItIsGiven() throws IOException {
    JsonNode a = json("train --seed 1" + WAVES);
    JsonNode b = json("train --seed 1 --fast-lr 0.02" + WAVES);
    String first = a.get("run").asText();
    String pair = "compare " + first + " " + b.get("run").asText();
    JsonNode paired = json(pair).at("/differences/0");
    assertThat(paired.get("method").asText()).isEqualTo("paired");
    assertThat(paired.get("mean").asDouble())
        .isCloseTo(b.at("/test/loss").asDouble() - a.at("/test/loss").asDouble(), within(1e-9));
    assertThat(reply(pair + " --split validation").out())
        .contains("same 4 tasks", "leaves out training variance");

    String three = pair + " " + train("--seed 2 --workers 1" + WAVES);
    assertThat(json(three).at("/differences/0/ci95").isNull()).isTrue();
    assertThat(reply(three + " " + train("--seed 2 --fast-lr 0.02" + WAVES)).out())
        .contains("Welch's 95 % interval over 2 and 2 seeds");
    assertThat(reply("compare " + first + " " + train("--shots 2" + WAVES)).out())
        .contains("Unpaired");
    assertThat(reply("compare " + first + " DIR/runs/" + first).err())
        .contains("two different runs");
  }

  @Test
  void reportIsSelfContainedAndATagStaysText() throws IOException {
    String images = train("--dataset glyphs --shots 1 --tag <script>alert(1)</script>" + QUICK);
    String page = report(images + " " + train("--seed 1" + WAVES));
    assertThat(page)
        .contains(
            "&lt;script&gt;alert(1)",
            "Accuracy (%) by inner step",
            "data:image/png",
            "The fit to one wave")
        .doesNotContain("<script", "NaN", "class=\"note\"");
    assertThat(page.replace("xmlns=\"http://www.w3.org/2000/svg\"", "")).doesNotContain("://");
  }

  @Test
  void reportOfAnUnfinishedRunSaysThatItsDataIsGone() throws IOException {
    Path run = dir.resolve("runs").resolve(train("--dataset glyphs" + QUICK));
    Files.writeString(run.resolve("status.json"), "{\"state\": \"training\", \"iteration\": 4}");
    assertThat(report(run.toString())).contains(">stopped<", "Query loss", "data:image/png");
    assertThat(reply("compare " + run + " " + train("--dataset glyphs --seed 1" + QUICK)).err())
        .contains("has not finished");

    // As if it had trained on a copy of Omniglot that was deleted since.
    RunFolder folder = new RunFolder(run);
    Checkpoint last = Checkpoint.read(folder.locate("last"));
    Map<String, Object> options = new HashMap<>(folder.options());
    options.put("dataset", "omniglot");
    Checkpoint.Origin was = last.origin();
    folder.describe(
        new Checkpoint.Origin(
            was.signature(),
            options,
            was.fingerprints(),
            was.versions(),
            was.network(),
            was.classes(),
            was.encoding()),
        folder.given());
    assertThat(report(run + " --data-dir DIR/gone"))
        .contains("The data set is no longer there", "Query loss")
        .doesNotContain("data:image/png");
  }
}
