package org.maml4j.formats.internal.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @TempDir Path folder;

  @Test
  void theOldContentStaysUntilTheNewIsWhole() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");
    AtomicFile.write(
        file,
        out -> {
          out.write('n');
          out.close();
          assertThat(file).hasContent("old");
        });
    assertThat(file).hasContent("n");
    assertThat(folder.toFile().list()).containsExactly("file");
  }

  @Test
  void aFailureLeavesOnlyTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");
    AtomicFile.Content failing =
        out -> {
          out.write(new byte[100_000]);
          throw new IOException("disk full");
        };
    assertThatThrownBy(() -> AtomicFile.write(file, failing)).hasMessage("disk full");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("file");
  }

  @Test
  void missingFoldersAreMadeButNoneIsReplaced() throws IOException {
    AtomicFile.write(folder.resolve("a/b/file"), out -> out.write('x'));
    assertThatThrownBy(() -> AtomicFile.write(folder.resolve("a"), out -> out.write('y')))
        .hasMessageContaining("not a regular file");
    assertThat(folder.resolve("a/b/file")).hasContent("x");
  }

  @Test
  void onlyLongAbandonedDraftsAreSwept() throws IOException {
    for (String name : List.of(".maml4j-old.part", "notes.part")) {
      Files.setLastModifiedTime(Files.createFile(folder.resolve(name)), FileTime.fromMillis(0));
    }
    Files.createFile(folder.resolve(".maml4j-busy.part"));
    AtomicFile.write(folder.resolve("file"), out -> out.write('x'));
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("file", "notes.part", ".maml4j-busy.part");
  }
}
