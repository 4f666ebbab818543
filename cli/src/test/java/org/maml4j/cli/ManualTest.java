package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.resolve.Options;

class ManualTest {
  private static final Path PAGE = Path.of("..", "docs", "command-line.md");
  private static final String MARK =
      "<!-- The rest is generated from the options' declarations. -->\n";

  @Test
  void tablesOfOptionsAreCurrent() throws IOException {
    String page = Files.readString(PAGE).replace("\r\n", "\n");
    assertThat(page).contains(MARK);
    String current = page.substring(0, page.indexOf(MARK)) + MARK + tables();
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(PAGE, current);
    }
    assertThat(Files.readString(PAGE))
        .as(
            "%s is stale. Regenerate it with: mvn test -pl cli -am -Dtest=ManualTest"
                + " -Dsurefire.failIfNoSpecifiedTests=false -Dregenerate",
            PAGE.getFileName())
        .isEqualToNormalizingNewlines(current);
  }

  private static String tables() {
    StringBuilder text = new StringBuilder();
    for (Group group : Group.values()) {
      text.append("\n### " + group.title() + "\n\n");
      text.append("| Option | Default | Role | Meaning |\n| --- | --- | --- | --- |\n");
      Options.in(group).forEach(option -> text.append(row(option)));
    }
    return text.toString();
  }

  private static String row(Option<?> option) {
    String value =
        switch (option.kind().arity()) {
          case FLAG -> "";
          case ONE, REPEATED -> " " + option.kind().label();
          case MANY -> " " + option.kind().label() + ",...";
        };
    return "| `--%s%s` | %s | %s | %s |\n"
        .formatted(
            option.name(),
            value,
            code(Options.describeDefault(option)),
            option.role().name().toLowerCase(Locale.ROOT),
            code(option.help()));
  }

  /** Sets options, variables and patterns as code. */
  private static String code(String text) {
    return text.replaceAll("--[a-z-]+|\\$[A-Z_]+|'[^' ]*\\*'", "`$0`");
  }
}
