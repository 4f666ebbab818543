package org.maml4j.experiments.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.maml4j.InputException;

/** Options resolve to the values that release 0.1.0 gave them, in the same order. */
class ReleasedOptionsTest {
  private static Set<String> releasedNames;

  @BeforeAll
  static void readNames() throws IOException {
    releasedNames = new HashSet<>(Files.readAllLines(Pin.FOLDER.resolve("option-names.txt")));
  }

  @Test
  void eachAlgorithmModelDataSetAndPresetKeepsItsOptions() throws IOException {
    List<Pin> pins = Pin.in("options.txt");
    assertThat(pins).isNotEmpty();
    assertSoftly(
        softly ->
            pins.forEach(
                pin -> softly.assertThat(resolved(pin)).as("%s", pin).isEqualTo(pin.expected())));
  }

  @Test
  void eachCombinationKeepsItsOptionsOrItsRefusal() throws IOException {
    List<Pin> pins = Pin.in("combinations.txt");
    assertThat(pins).isNotEmpty();
    assertThat(
            pins.stream()
                .filter(pin -> !checksum(resolved(pin)).equals(pin.expected()))
                .map(pin -> "%n%s was %s, and is %s".formatted(pin, pin.expected(), resolved(pin))))
        .isEmpty();
  }

  static String resolved(Pin pin) {
    Map<String, Object> options;
    try {
      options = new LinkedHashMap<>(pin.config().resolved().toMap());
    } catch (InputException e) {
      return Pin.REFUSED;
    }
    options.keySet().retainAll(releasedNames);
    // These follow the machine. Only the probe has a micro-batch of its own.
    options.keySet().removeAll(Set.of("plugin", "intra-op-threads", "workers"));
    if (!options.get("algorithm").equals("probe")) {
      options.remove("micro-batch");
    }
    return options.toString();
  }

  static String checksum(String resolved) {
    CRC32 checksum = new CRC32();
    checksum.update(resolved.getBytes(StandardCharsets.UTF_8));
    return resolved.equals(Pin.REFUSED)
        ? resolved
        : HexFormat.of().toHexDigits((int) checksum.getValue());
  }
}
