package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.ndarray.types.DataType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.pictures.Extent;
import org.maml4j.internal.Seeds;
import org.maml4j.tasksets.internal.images.Augmenter;
import org.maml4j.tasksets.internal.images.ImageFormat;

class OblongImagesTest {
  @TempDir Path root;

  @Test
  void anArrayAtItsOwnExtentKeepsItsPixels() {
    byte[] levels = new byte[2 * 3 * 4 * 6];
    for (int i = 0; i < levels.length; i++) {
      levels[i] = (byte) (i % 72);
    }
    PlainArray images = PlainArray.wrap(levels, DataType.UINT8, 2, 3, 4, 6);
    try (Tasksets data =
        Tasksets.of(Map.of("a", images, "b", images)).ways(2).shots(1).imageSize(4, 6).open()) {
      assertThat(data.train().task(0).supportX()).isEqualTo(images);
    }
  }

  @Test
  void theCacheKeepsHeightAndWidthAndASquareIsOneNumber() throws IOException {
    Heard heard = new Heard();
    Tasksets.Builder builder =
        Tasksets.folder(new Album().classes("a", "b").folderIn(root))
            .cacheDir(root)
            .progress(heard);
    for (int start = 0; start < 2; start++) {
      assertThat(builder.imageSize(2, 5).unsampled().description().inputShape().getShape())
          .containsExactly(3, 2, 5);
    }
    assertThat(builder.imageSize(2, 2).unsampled().description())
        .isEqualTo(builder.imageSize(2).unsampled().description());
    assertThat(heard.finished).hasSize(2);
  }

  @Test
  void charactersMustBeSquareToBeTurned() {
    for (Tasksets.Builder characters :
        List.of(Tasksets.glyphs(), Tasksets.omniglot(root).offline(true))) {
      assertThatThrownBy(characters.imageSize(8, 12)::open)
          .hasMessageContainingAll("8x12", "quarter turns");
    }
  }

  @Test
  void aCropMovesEachSideByUpToItsOwnEighthAndAFlipMirrorsRows() {
    Augmenter augmenter =
        new Augmenter(
            new ImageFormat(1, new Extent(8, 16)), Set.of(Augmentation.CROP, Augmentation.FLIP));
    Set<Integer> rows = new HashSet<>();
    Set<Integer> columns = new HashSet<>();
    for (int draw = 0; draw < 200; draw++) {
      byte[] image = new byte[8 * 16];
      image[6 * 16 + 3] = 1;
      augmenter.apply(image, Seeds.generator(draw, "crop"));
      int lit =
          IntStream.range(0, image.length).filter(i -> image[i] == 1).findFirst().orElseThrow();
      rows.add(lit / 16);
      columns.add(lit % 16);
    }
    assertThat(rows).containsOnly(5, 6, 7);
    assertThat(columns).containsOnly(1, 2, 3, 4, 5, 10, 11, 12, 13, 14);
  }
}
