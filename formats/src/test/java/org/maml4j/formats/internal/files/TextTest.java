package org.maml4j.formats.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
  @ParameterizedTest
  @CsvSource({
    "'', ''",
    "efbbbf, ''",
    "61, a",
    "c3a9e282ac, é€",
    "efbbbfc3a9e282ac, é€",
    "fffee900ac20, é€",
    "feff00e920ac, é€",
    "e980, é€",
    "efbbbfe980, é€"
  })
  void eachEncodingGivesTheSameTextWithoutItsMark(String bytes, String text) {
    assertThat(Text.decode(HexFormat.of().parseHex(bytes))).isEqualTo(text);
  }
}
