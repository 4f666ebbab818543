package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.Task;
import org.maml4j.formats.internal.pictures.Extent;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.formats.internal.pictures.Resize;

class OmniglotPreprocessingTest {
  @TempDir Path data;
  @TempDir Path cache;

  @ParameterizedTest
  @CsvSource({"1,28", "3,20"})
  void anInvertedFileIsTheDataSetsOwnImageUpToItsTurn(int channels, int size) throws IOException {
    TinyOmniglot.writeFolders(data);
    Preprocessing reading =
        new Preprocessing(
            channels, Extent.square(size), Resize.LANCZOS, true, List.of(), List.of());
    List<ByteBuffer> files = new ArrayList<>();
    for (ByteBuffer image : PlainImages.of(reading.read(TinyOmniglot.filesIn(data)))) {
      byte[] pixels = new byte[image.limit()];
      image.get(pixels);
      for (int turns = 0; turns < 4; turns++) {
        files.add(ByteBuffer.wrap(PlainImages.turned(pixels, size, turns)));
      }
    }
    try (Tasksets tasks =
        TinyOmniglot.builder(data, cache).channels(channels).imageSize(size).open()) {
      for (Task task : tasks.test().batch(0, 5)) {
        assertThat(PlainImages.of(task.supportX())).isSubsetOf(files);
      }
    }
  }
}
