package org.maml4j.experiments.release;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.maml4j.experiments.Config;

/** A line of a file in {@link #FOLDER}: some options, and what release 0.1.0 made of them. */
record Pin(String options, String expected) {
  static final Path FOLDER = Path.of("src/test/resources/release-0.1.0");
  static final String REFUSED = "refused";

  static List<Pin> in(String file) throws IOException {
    return Files.readAllLines(FOLDER.resolve(file)).stream()
        .map(line -> line.split(" -> "))
        .map(sides -> new Pin(sides[0], sides[1]))
        .filter(pin -> !pin.isLifted())
        .toList();
  }

  /** The release refused running statistics to most algorithms, and all take them now. */
  private boolean isLifted() {
    return expected.equals(REFUSED) && options.endsWith("norm=running");
  }

  /** Lays the options over their preset, as the command line does. */
  Config config() {
    Config preset = Config.defaults();
    Config given = Config.defaults();
    for (String option : options.split(" ")) {
      String[] pair = option.split("=", 2);
      switch (pair[0]) {
        case "preset" -> preset = Config.preset(pair[1]);
        case "plugin" -> given = given.with("plugin", FOLDER.resolve(pair[1]));
        default ->
            given =
                given.with(pair[0], pair[1].contains(",") ? List.of(pair[1].split(",")) : pair[1]);
      }
    }
    return preset.with(given);
  }

  @Override
  public String toString() {
    return options;
  }
}
