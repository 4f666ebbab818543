package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.experiments.Config;

/** From one file that describes a comparison to its table and its report. */
class ComparisonFileTest extends CommandLineFixture {
  private static final String SWEEP = "sweep --config DIR/all.yaml" + TINY + " ";

  private void write(String text) throws IOException {
    Files.writeString(dir.resolve("all.yaml"), text);
  }

  private List<String> folders() throws IOException {
    try (Stream<Path> all = Files.list(dir.resolve("runs"))) {
      return all.map(Path::toString).sorted().toList();
    }
  }

  private List<String> trained(String... options) throws IOException {
    return folders().stream()
        .map(run -> Config.fromRun(Path.of(run)).resolved().toMap())
        .map(
            all ->
                Stream.of(options).map(name -> "" + all.get(name)).collect(Collectors.joining(" ")))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "grid: {seed: [1, 2]}\n"
            + "methods:\n"
            + "  maml: {grid: {fast-lr: [0.1, 0.2]}, seed: 3}\n"
            + "  protonet:\n",
        "Grid:\n"
            + "  Seed: [1, 2]\n"
            + "Methods:\n"
            + "- protonet\n"
            + "- maml: {fast_lr: 0.1, seed: 3}\n"
            + "- {algorithm: maml, fastLr: 0.2, seed: 3}\n"
      })
  void eachMethodGetsItsOwnOptionsOnTheSharedGrid(String text) throws IOException {
    write(text);

    assertThat(remarks(SWEEP.strip())).doesNotContain("sets no option");

    assertThat(trained("algorithm", "fast-lr", "seed"))
        .containsExactlyInAnyOrder(
            "maml 0.1 3", "maml 0.2 3", "protonet null 1", "protonet null 2");
  }

  @Test
  void theCommandLineReplacesAMethodsValueAndAnAxis() throws IOException {
    write("grid: {seed: [1, 2]}\nmethods: [{algorithm: maml, fast-lr: 0.1}]");

    remarks(SWEEP + "--seed 7 --fast-lr 0.3");

    assertThat(trained("fast-lr", "seed")).containsExactly("0.3 7");
  }

  @Test
  void aSharedOptionOrATypedAxisGoesToTheMethodsThatTakeIt() throws IOException {
    write("ridge-lambda: 2\nmethods: [{maml: {fast-lr: 0.5}}, r2d2]");

    assertThat(remarks(SWEEP + "--grid fast-lr=0.1,0.2"))
        .contains("--fast-lr has no effect on [r2d2]", "--ridge-lambda has no effect on [maml]");

    assertThat(trained("algorithm", "fast-lr", "ridge-lambda"))
        .containsExactlyInAnyOrder("maml 0.1 null", "maml 0.2 null", "r2d2 null 2.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "methods: {protonet: {fast-lr: 0.1}} | With algorithm=protonet fast-lr=0.1: --fast-lr would"
            + " have no effect",
        "methods: {maml: {fats-lr: 0.1}} | In the method maml: There is no option",
        "methods: [maml, maml] | would be the same run",
        "{fast-lr: 0.1, methods: [protonet]} | --fast-lr would have no effect",
        "methods: [] | is empty",
        "grid: {seed: 1} | must be a list of values"
      })
  void aFaultyFileTrainsNothing(String text, String cause) throws IOException {
    write(text);

    assertThat(refusal(SWEEP.strip())).contains(cause);
    assertThat(dir.resolve("runs")).doesNotExist();
  }

  @Test
  void theRunsMakeATableAndAReportWhoseFiguresCanBeSaved() throws Exception {
    write("grid: {seed: [1, 2]}\nmethods: [maml, protonet]");
    String judged =
        SWEEP
            .replace("--test-tasks 0", "--test-tasks 3")
            .replace("--valid-every 0", "--valid-tasks 6");
    assertThat(ask(judged.strip()).out()).contains(" T ", "T marks a transductive figure");
    String runs = String.join(" ", folders());

    remarks("table " + runs + " --out DIR/table.tex");
    remarks("report " + runs + " --out DIR/report.html");

    assertThat(dir.resolve("table.tex"))
        .content()
        .contains("\\toprule", "Method & inductive & transductive", "over 2 seeds");
    assertThat(refusal("train --config DIR/all.yaml")).contains("Give it to sweep");
    String page = Files.readString(dir.resolve("report.html"));
    assertThat(page).contains("2 seeds algorithm=maml", "Most confused classes", "Calibration");
    List<String> saved =
        Pattern.compile("href=\"data:image/svg\\+xml;base64,([^\"]+)")
            .matcher(page)
            .results()
            .map(found -> found.group(1))
            .toList();
    assertThat(saved).hasSize(page.split("<svg ").length - 1);
    for (String svg : saved) {
      InputStream in = new ByteArrayInputStream(Base64.getDecoder().decode(svg));
      assertThat(
              DocumentBuilderFactory.newInstance()
                  .newDocumentBuilder()
                  .parse(in)
                  .getDocumentElement()
                  .getTagName())
          .isEqualTo("svg");
    }
  }
}
