package org.maml4j.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrintableTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 0x1b, 0x7f, 0x85, 0x9b, 0x61c, 0x200f, 0x2028, 0x202e, 0x2066})
  void controlsAreSpelledAsInJson(int code) {
    String expected = "a\\u" + HexFormat.of().toHexDigits((short) code) + "b";
    assertThat(Printable.name("a" + (char) code + "b")).isEqualTo(expected);
    assertThat(Printable.message("a" + (char) code + "b")).isEqualTo(expected);
  }

  @Test
  void lettersOfAnyScriptAndWindowsPathsStay() {
    assertThat(Printable.name("C:\\héron\\鳥 $1")).isEqualTo("C:\\héron\\鳥 $1");
  }

  @Test
  void nameCannotPassForAnotherMessage() {
    assertThat(Printable.message("Two are bad:\n  a\nb\n  c.\nError: none\nMend them.").lines())
        .containsExactly("Two are bad:", "  a\\nb", "  c.", "  Error: none", "  Mend them.");
  }
}
