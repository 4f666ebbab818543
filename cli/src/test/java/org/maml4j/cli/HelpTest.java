package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.experiments.internal.resolve.Options;

class HelpTest extends CommandLineFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--help",
        "-h",
        "-?",
        "/?",
        "-help",
        "help",
        "help nothing",
        "--ways --bogus --help"
      })
  void everyUsualRequestGivesTheOverview(String line) {
    Reply reply = ask(line);
    assertThat(reply.status()).isZero();
    assertThat(reply.out()).contains("predict", "--help-all");
    assertThat(reply.out().lines()).hasSizeLessThan(24).allMatch(text -> text.length() <= 80);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"help eval", "eval help", "--help eval", "eval -h", "eval x --ways y --help"})
  void commandsAreNamedBeforeOrAfterTheRequest(String line) {
    assertThat(ask(line, true).out()).startsWith("Usage: java -jar maml.jar eval");
  }

  @Test
  void everyCommandIsInTheOverviewAndFitsTheScreen() {
    String listed = refusal("nothing").replaceAll("(?s).*are: |\\.\\s*$", "");
    assertThat(listed).contains("train", "report");
    for (String command : listed.split(", ")) {
      assertThat(ask("-h").out()).contains("\n  " + command + " ");
      String help = ask(command + " --help", true).out();
      assertThat(help).contains(command + " --help-all");
      assertThat(help.lines()).hasSizeLessThan(24).allMatch(text -> text.length() <= 80);
    }
  }

  @Test
  void scriptsGetEveryOption() {
    String all = ask("train --help-all", true).out();
    assertThat(all).contains(Options.all().stream().map(option -> "--" + option.name()).toList());
    assertThat(ask("train --help").out()).isEqualTo(all);
  }

  @Test
  void valueNamedHelpIsNoRequest() {
    assertThat(refusal("train --ways help")).contains("--ways is \"help\"");
  }
}
