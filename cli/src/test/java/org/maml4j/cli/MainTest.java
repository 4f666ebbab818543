package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private static final String QUICK = " --iterations 3 --valid-tasks 4 --test-tasks 6";

  @TempDir Path dir;

  private record Call(int status, String out, String err) {
    JsonNode json() throws IOException {
      assertThat(status).as(err).isZero();
      return new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(out);
    }
  }

  /** Runs a command line in which {@code DIR} stands for the temporary folder. */
  private Call call(String line) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] args =
        Stream.of(line.split(" "))
            .map(a -> a.replace("DIR", dir.toString()))
            .toArray(String[]::new);
    int status = new Main(new PrintWriter(out), new PlainDisplay(new PrintWriter(err))).run(args);
    return new Call(status, out.toString(), err.toString());
  }

  private Call train(String options) {
    return call("--offline --data-dir DIR --runs-dir DIR/runs " + options);
  }

  private void assertRefused(Call call, String... words) {
    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).contains(words).doesNotContain("Exception", "Training");
    assertThat(call.out()).isEmpty();
    assertThat(dir.resolve("runs")).doesNotExist();
  }

  @Test
  void withoutDataTheRunUsesGlyphsAndSaysSo() throws IOException {
    Call call = train("--ways 5 --shots 5 --json" + QUICK);
    JsonNode json = call.json();
    assertThat(call.err()).contains("USING GLYPHS", "fused loop", "micro-batch", "3/3  train");
    assertThat(json.get("dataset").asText()).isEqualTo("glyphs");
    assertThat(json.get("steps_trained").asInt()).isEqualTo(3);
    assertThat(json.at("/validation/tasks").asInt()).isEqualTo(4);
    assertThat(json.at("/test/accuracy").asDouble()).isBetween(0.2, 1.0);
    assertThat(Path.of(json.get("dir").asText(), "config.json"))
        .content()
        .contains("glyphs")
        .doesNotContain("\"omniglot\"");
    assertThat(train(QUICK.strip()).out().lines().filter(line -> !line.startsWith(" ")))
        .hasSize(3)
        .allMatch(l -> l.contains("glyphs"));
  }

  @Test
  void sinusoidHasNoAccuracyAndCanBeExported() throws IOException {
    JsonNode json = train("--dataset sinusoid --betas 0.5 0.9 --json" + QUICK).json();
    assertThat(json.at("/test/accuracy").isNull()).isTrue();
    assertThat(json.at("/test/loss").asDouble()).isPositive();
    String prefix = json.get("run").asText().substring(0, 4);
    Call export =
        call("export " + prefix + " --runs-dir DIR/runs --checkpoint best --out DIR/w --json");
    assertThat(export.json().get("iteration").asInt()).isEqualTo(3);
    assertThat(dir.resolve("w")).isNotEmptyFile();
  }

  @Test
  void finishedRunIsPrintedEvaluatedAndAveraged() throws IOException {
    String options = "--dataset glyphs --width 4 --keep-every 1 --json" + QUICK;
    JsonNode first = train(options).json();
    Call again = train(options);
    assertThat(again.err()).contains("Resumed at iteration 3");
    assertThat(again.json().get("steps_trained").asInt()).isZero();
    JsonNode status =
        new ObjectMapper().readTree(Path.of(first.get("dir").asText(), "status.json").toFile());
    for (String key : List.of("validation", "test", "best")) {
      assertThat(again.json().get(key)).isEqualTo(first.get(key)).isEqualTo(status.get(key));
    }
    String run = first.get("run").asText() + " --runs-dir DIR/runs --json";
    assertThat(call("eval " + run).json().get("test")).isEqualTo(first.get("test"));
    assertThat(call("eval " + run + " --split train").err()).contains("1100 of the 1100");
    assertThat(call("average " + run + " --last 2 --out DIR/mean").json().get("iterations"))
        .hasToString("[2,3]");
    JsonNode mean = call("eval DIR/mean --adaptation-steps 3 --norm inductive --json").json();
    assertThat(mean.get("by_step")).hasSize(4).endsWith(mean.get("test"));
    assertThat(mean.at("/test/norm").asText()).isEqualTo("inductive");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --dataset omniglot | images_background.zip
          --dataset cifar-fs | cifar-fs
          --dataset mini-imagenet | mini-imagenet
          --dataset cifar-fs --split-seed 1 | without a fixed split
          --split-scheme vinyals | --dataset omniglot
          --augment blur | crop, flip, jitter and warp
          --pixel-mean 124,116,104 | divide by 255
          --pixel-std 0.2,0.2,0.2 | are grey
          --ways 0 | --ways is "0", but must be a whole number from 2
          --ways 1 | --ways
          --shots 15 | has 20 images
          --ways 200 | has 100 classes
          --ways 500 --valid-every 0 | has 423 classes
          --meta-lr NaN | --meta-lr
          --meta-lr 1e300 | from 0 to 1e30
          --epsilon 1e300 | up to 1e30
          --fast-lr 0,5 | --fast-lr
          --iterations 1.5 | whole number
          --betas 0.9 | two numbers
          --momentum 0.9 | --optimizer sgd
          --dataset sinusoid --image-size 9 | no effect
          --dataset sinusoid --model cnn4 | needs images
          --device gpu | found no GPU
          --adapt head.* | matches no parameter
          --no-adapt * | no parameter to adapt
          --init DIR/absent | no such file
          --mirror ftp://x | --mirror
          --metalr 1 | Did you mean --meta-lr?
          --shots | --shots
          """)
  void impossibleRequestsExitWithTwoBeforeAnythingIsMade(String options, String cause) {
    assertRefused(train("--dataset glyphs" + QUICK + " " + options), cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          trian | no command
          export abc --runs-dir DIR --out DIR/w | neither a run's folder
          export --out DIR/w | RUN
          data --dataset folder | needs --data-dir
          predict abc --support DIR | IMAGE
          predict abc a.png | --support
          episodes --dataset glyphs --out DIR/a.txt | .png
          episodes --dataset glyphs --count 999999 --out DIR/a.png | --count
          episodes --dataset sinusoid --out DIR/a.png | no images
          """)
  void otherCommandsNameWhatIsWrong(String line, String cause) {
    assertRefused(call(line), cause);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void damagedZipsAreNamedAndNotReplacedByGlyphs(boolean html) throws IOException {
    Path zip = Files.createDirectory(dir.resolve("omniglot")).resolve("images_background.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      out.putNextEntry(new ZipEntry("images_background/Greek/character01/0001_01.png"));
    }
    byte[] page = "<!DOCTYPE html><html>Not found</html>".getBytes(StandardCharsets.UTF_8);
    Files.write(zip, html ? page : Arrays.copyOf(Files.readAllBytes(zip), 90));
    Files.copy(zip, zip.resolveSibling("images_evaluation.zip"));
    assertRefused(train(QUICK.strip()), "images_background.zip");
  }

  @Test
  void waysBeyondTheValidationClassesWorkWithoutValidation() throws IOException {
    String options = "--dataset glyphs --ways 200 --shots 1 --meta-batch-size 1 --valid-every 0";
    JsonNode json = train(options + " --json" + QUICK).json();
    assertThat(json.get("validation").isNull()).isTrue();
    assertThat(json.get("best").isNull()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--fast-lr", "--test-fast-lr"})
  void divergenceExitsWithOneAndGivesTheIterationAndARemedy(String rate) {
    Call call = train("--dataset sinusoid --adaptation-steps 3 " + rate + " 1e30" + QUICK);
    assertThat(call.status()).isEqualTo(1);
    assertThat(call.err()).containsPattern("Error: .*iteration [13].*Lower .*" + rate);
    assertThat(call.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "export RUN, config.json",
    "export RUN, history.jsonl",
    "export RUN, checkpoints/best.safetensors",
    "episodes --dataset sinusoid, checkpoints/../checkpoints/last.safetensors"
  })
  void noOutputReplacesTheFilesOfARun(String command, String name) throws IOException {
    Path run =
        dir.relativize(
            Path.of(train("--dataset sinusoid --json" + QUICK).json().get("dir").asText()));
    Path file = dir.resolve(run).resolve(name);
    byte[] before = Files.readAllBytes(file);
    Call call = call((command + " --out RUN/" + name).replace("RUN", "DIR/" + run));
    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).containsAnyOf("would replace it", "End the name in");
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void aResultThatCannotBePrintedIsAFailure() {
    PrintWriter closed = new PrintWriter(new StringWriter());
    closed.close();
    StringWriter err = new StringWriter();
    Main main = new Main(closed, new PlainDisplay(new PrintWriter(err)));
    assertThat(main.run("--version")).isEqualTo(1);
    assertThat(err.toString()).contains("Standard output");
  }

  @Test
  void helpAndVersionGoToStandardOutput() {
    assertThat(call("--help").out()).contains("episodes", "export", "--fast-lr");
    assertThat(call("episodes --help").out()).contains("--shots").doesNotContain("--fast-lr");
    assertThat(call("--version").out()).containsPattern("^maml4j \\d+\\.\\d+");
  }
}
