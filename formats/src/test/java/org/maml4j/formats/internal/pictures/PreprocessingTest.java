package org.maml4j.formats.internal.pictures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.formats.internal.pictures.PillowTest.picture;

import ai.djl.ndarray.types.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

class PreprocessingTest {
  @TempDir Path folder;

  private Path copyOf(String name) throws IOException {
    return Files.write(folder.resolve(name), picture(name));
  }

  @Test
  void eachChannelIsNormalisedByItsOwnNumbers() throws IOException {
    List<Double> mean = List.of(0.1, 0.5, 0.7);
    PlainArray images =
        new Preprocessing(3, Extent.square(10), Resize.LANCZOS, false, mean, List.of(0.25))
            .read(List.of(copyOf("grey.png"), copyOf("colour.png")));
    assertThat(images.shape()).isEqualTo(new Shape(2, 3, 10, 10));
    byte[] levels = picture("colour.png.rgb");
    double[] values = images.toDoubles();
    for (int i = 0; i < levels.length; i++) {
      double expected = ((levels[i] & 255) / 255.0 - mean.get(i / 100)) * 4;
      assertThat(values[300 + i]).isCloseTo(expected, within(1e-6));
    }
  }

  @Test
  void everyUnreadableFileIsListed() throws IOException {
    List<Path> files =
        List.of(copyOf("real.tiff"), copyOf("grey.png"), folder.resolve("gone.png"), folder);
    assertThatThrownBy(
            () ->
                new Preprocessing(1, Extent.square(10), Resize.LANCZOS, false, List.of(), List.of())
                    .read(files))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("3 images", "real.tiff", "gone.png does not", "is not a file")
        .hasMessageNotContaining("grey.png");
  }

  @Test
  void numbersThatCannotNormaliseAreRefused() {
    assertThatThrownBy(() -> new Normalization(1, List.of(0.4, 0.5, 0.6), List.of()))
        .hasMessageContaining("--pixel-mean has 3 numbers, but --channels is 1");
    assertThatThrownBy(() -> new Normalization(3, List.of(120.0), List.of()))
        .hasMessageContaining("Divide levels by 255");
    assertThatThrownBy(() -> new Normalization(3, List.of(), List.of(0.0)))
        .hasMessageContaining("--pixel-std is [0.0]");
  }
}
