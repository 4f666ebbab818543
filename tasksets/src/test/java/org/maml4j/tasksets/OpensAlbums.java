package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.InputException;

/** What the tests of folders share. */
abstract class OpensAlbums {
  @TempDir Path temp;
  final Heard heard = new Heard();

  Tasksets.Builder builder(Path data) {
    return Tasksets.folder(data)
        .imageSize(1)
        .ways(2)
        .shots(1)
        .cacheDir(temp.resolve("cache"))
        .progress(heard);
  }

  List<String> summary(Album album) throws IOException {
    return Album.summary(builder(album.zipIn(temp)).unsampled().inventory());
  }

  void assertRefused(Album album, String... words) throws IOException {
    assertThatThrownBy(builder(album.zipIn(temp))::open)
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(words);
  }
}
