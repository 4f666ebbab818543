package org.maml4j.formats.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderTreeTest {
  @Test
  void emptyFoldersAreListedButNeitherClutterNorUnwantedFiles(@TempDir Path root)
      throws IOException {
    for (String folder : List.of("a/b", "empty", "__MACOSX/a")) {
      Files.createDirectories(root.resolve(folder));
    }
    for (String file : List.of("a/b/1.png", "a/._1.png", "a/notes.md", "__MACOSX/a/1.png")) {
      Files.createFile(root.resolve(file));
    }
    FolderTree tree = FolderTree.walk(root, name -> name.endsWith(".png"));
    assertThat(tree.folders()).containsOnlyKeys("a", "a/b", "empty");
    assertThat(tree.names()).containsExactly("a/b/1.png");
  }
}
