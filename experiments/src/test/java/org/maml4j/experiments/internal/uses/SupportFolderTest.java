package org.maml4j.experiments.internal.uses;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupportFolderTest {
  @Test
  void classesThatDifferOnlyInHowAnAccentIsEncodedAreRefused(@TempDir Path dir) throws IOException {
    List<String> names = List.of("caf%C3%A9", "cafe%CC%81", "tea");
    for (int i = 0; i < names.size(); i++) {
      Path folder = Path.of(URI.create(dir.toUri() + names.get(i)));
      Files.createFile(Files.createDirectories(folder).resolve(i + ".png"));
    }
    assumeTrue(dir.toFile().list().length == 3, "This file system takes the two for one name");

    assertThatThrownBy(() -> SupportFolder.read(dir, warning -> {}))
        .hasMessageContaining("accents encoded differently");
  }
}
