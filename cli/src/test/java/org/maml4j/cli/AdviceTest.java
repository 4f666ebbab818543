package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class AdviceTest {
  private static String inReport(String message) {
    CommandSpec spec = CommandSpec.create().name("report");
    return new Advice(new Arguments(new CommandLine(spec).parseArgs(), new Sources())).fit(message);
  }

  @Test
  void variableStandsAloneWhereItsOptionIsNotOnOffer() {
    assertThat(inReport("Downloading is off (--offline or MAML_OFFLINE)."))
        .isEqualTo("Downloading is off (MAML_OFFLINE).");
  }

  @Test
  void optionsOfTrainAreNamedAsSuchInOneSentence() {
    assertThat(inReport("Lower --fast-lr or --meta-lr."))
        .endsWith("--meta-lr. --fast-lr, --meta-lr are options of train, not of report.");
    assertThat(inReport("Lower --fast-lr."))
        .isEqualTo("Lower --fast-lr. --fast-lr is an option of train, not of report.");
  }
}
