package org.maml4j.formats.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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

  @Test
  void aStreamIsDecodedAsTheWholeIs(@TempDir Path folder) throws IOException {
    String text = "a".repeat(100_000) + "é€";
    for (String charset : List.of("UTF-8", "UTF-16", "x-UTF-16LE-BOM", "windows-1252")) {
      Path file = Files.write(folder.resolve("text"), text.getBytes(Charset.forName(charset)));
      try (BufferedReader in = Text.of(file).open()) {
        assertThat(in.readLine()).isEqualTo(text);
      }
    }
  }
}
