package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.basicdataset.cv.classification.ImageFolder;
import ai.djl.modality.cv.transform.ToTensor;
import ai.djl.ndarray.types.DataType;
import ai.djl.translate.TranslateException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.maml4j.PlainArray;
import org.maml4j.Task;

class InMemoryTest extends OpensAlbums {
  private static Task task(PlainArray images) {
    return Tasksets.of(Map.of("a", images, "b", images)).ways(2).shots(1).open().train().task(0);
  }

  @Test
  void everyLayoutOfAnArrayGivesTheSameUprightImage() {
    byte[] first = new byte[24];
    byte[] last = new byte[24];
    float[] real = new float[24];
    for (int i = 0; i < 24; i++) {
      first[i] = (byte) (20 * (i % 12));
      real[i] = 20 * (i % 12) / 255f;
      last[i] = (byte) (20 * (i % 3 * 4 + i % 12 / 3));
    }
    PlainArray expected = PlainArray.wrap(first, DataType.UINT8, 2, 3, 2, 2);
    assertThat(task(expected).supportX()).isEqualTo(expected);
    assertThat(task(PlainArray.of(real, 2, 3, 2, 2)).supportX()).isEqualTo(expected);
    assertThat(task(PlainArray.wrap(last, DataType.UINT8, 2, 2, 2, 3)).queryX())
        .isEqualTo(expected);
    assertThat(task(PlainArray.of(real, 6, 2, 2)).supportX().shape().getShape())
        .containsExactly(2, 1, 2, 2);
  }

  @Test
  void arraysThatAreNoImagesAreRefused() {
    assertThatThrownBy(() -> task(PlainArray.of(new float[] {0, -1.5f}, 2, 1, 1)))
        .hasMessageContainingAll("Class \"a\"", "-1.5", "normalize");
    assertThatThrownBy(() -> task(PlainArray.of(new float[4], 2, 2)))
        .hasMessageContainingAll("shape (2, 2)", "[image, channel, height, width]");
  }

  @Test
  void djlsImageFolderGivesWhatOurOwnReaderGives() throws IOException, TranslateException {
    Path data = new Album().images("a/1.png", "b/1.png", "c/1.png").folderIn(temp);
    String expected = builder(data).unsampled().inventory().fingerprint();
    ImageFolder.Builder djl = ImageFolder.builder().setRepositoryPath(data).setSampling(1, false);
    ImageFolder bytes = djl.build();
    assertThat(Tasksets.of(bytes, bytes.getSynset()).unsampled().inventory().fingerprint())
        .isEqualTo(expected);
    ImageFolder tensors = djl.addTransform(new ToTensor()).build();
    assertThat(Tasksets.of(tensors, tensors.getSynset()).unsampled().inventory().fingerprint())
        .isEqualTo(expected);
    assertThat(Tasksets.of(tensors).unsampled().inventory().classes())
        .extracting(each -> each.name())
        .containsExactly("0", "1", "2");
    assertThatThrownBy(Tasksets.of(tensors, List.of("a"))::open)
        .hasMessageContaining("1 class names were given");
  }
}
