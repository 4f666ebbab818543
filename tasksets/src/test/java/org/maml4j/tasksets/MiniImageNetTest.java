package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;

class MiniImageNetTest {
  private static final String TRAINING_PICKLE = "mini-imagenet-cache-train.pkl";

  @TempDir Path root;

  private Tasksets.Builder builder(Path dataDir) {
    return Tasksets.miniImageNet(dataDir).ways(2).shots(2).cacheDir(root.resolve("cache"));
  }

  private Path write(String form) throws IOException {
    return TinyMiniImageNet.write(form, root.resolve(form));
  }

  private static List<Task> tasks(Tasksets data) {
    return Arrays.stream(Split.values())
        .flatMap(split -> data.split(split).batch(0, 4).stream())
        .toList();
  }

  private static List<PlainArray> content(Tasksets data) {
    return tasks(data).stream()
        .flatMap(task -> Stream.of(task.supportX(), task.supportY(), task.queryX(), task.queryY()))
        .toList();
  }

  private AbstractThrowableAssert<?, ?> refusal(Path dataDir) {
    return assertThatThrownBy(() -> builder(dataDir).open())
        .isExactlyInstanceOf(InputException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "lists,12,3",
    "protocol-2,12,3",
    "protocol-3,12,3",
    "protocol-4,12,3",
    "protocol-5,12,3",
    "python-2,12,3",
    "metaoptnet,12,3",
    "torchmeta,12,3",
    "gzip,12,3",
    "protocol-2,7,1",
    "torchmeta,20,3"
  })
  void everyLosslessFormGivesTheTasksOfClassFolders(String form, int size, int channels)
      throws IOException {
    try (Tasksets expected = builder(write("folders")).imageSize(size).channels(channels).open();
        Tasksets actual = builder(write(form)).imageSize(size).channels(channels).open()) {
      assertThat(actual.classNames())
          .containsExactly("n01", "n02", "n03", "n04", "n05", "n06", "n07");
      assertThat(content(actual)).isEqualTo(content(expected));
      assertThat(actual.fingerprint()).isEqualTo(expected.fingerprint());
      assertThat(actual.validation().task(0).classes()).containsExactlyInAnyOrder(1, 5);
      assertThat(actual.test().task(0).classes()).containsExactlyInAnyOrder(3, 6);
    }
  }

  @Test
  void labelsWithoutNamesAreOrderedAsNumbers() throws IOException {
    try (Tasksets expected = builder(write("folders")).imageSize(12).open();
        Tasksets actual = builder(write("unnamed")).imageSize(12).open()) {
      assertThat(actual.classNames())
          .startsWith("00007-train", "00008-validation", "00009-train", "00010-test");
      assertThat(content(actual)).isEqualTo(content(expected));
    }
  }

  @Test
  void theCsvFormDiffersOnlyByJpegsLoss() throws IOException {
    try (Tasksets expected = builder(write("protocol-4")).imageSize(12).open();
        Tasksets actual = builder(write("csv")).imageSize(12).open()) {
      assertThat(actual.classNames()).isEqualTo(expected.classNames());
      List<Task> exact = tasks(expected);
      List<Task> lossy = tasks(actual);
      for (int i = 0; i < exact.size(); i++) {
        assertThat(lossy.get(i).classes()).isEqualTo(exact.get(i).classes());
        assertThat(levels(lossy.get(i))).containsExactly(levels(exact.get(i)), within(5.0));
      }
    }
  }

  private static double[] levels(Task task) {
    byte[] pixels = new byte[task.queryX().bytes().remaining()];
    task.queryX().bytes().get(pixels);
    double[] levels = new double[pixels.length];
    Arrays.setAll(levels, i -> pixels[i] & 0xFF);
    return levels;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"mini-imagenet", "miniImageNet", "mini_imagenet", "MiniImagenet/mini-imagenet"})
  void theUsualSpellingsOfItsFolderAreFound(String folder) throws IOException {
    TinyMiniImageNet.write("protocol-4", root.resolve("data").resolve(folder));
    try (Tasksets data = builder(root.resolve("data")).open()) {
      assertThat(data.name()).isEqualTo("mini-imagenet");
      assertThat(data.inputShape().getShape()).containsExactly(3, 84, 84);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "absent"})
  void absenceSaysWhatWasLookedForAndWhyNothingIsDownloaded(String folder) {
    assertThatThrownBy(() -> builder(root.resolve(folder)).open())
        .isInstanceOf(DataNotFoundException.class)
        .hasMessageContainingAll(
            "licence",
            "train.csv",
            "{train,val,test}/CLASS",
            "mini-imagenet-cache-",
            "miniImageNet_category_split_",
            "_data.hdf5",
            root.resolve(folder).resolve("mini-imagenet").toString());
  }

  @ParameterizedTest
  @CsvSource({
    "protocol-2,mini-imagenet-cache-validation.pkl",
    "metaoptnet,miniImageNet_category_split_train_phase_train.pickle",
    "torchmeta,test_data.hdf5"
  })
  void aMissingSplitsFileIsNamed(String form, String file) throws IOException {
    Path folder = write(form);
    Files.delete(folder.resolve(file));
    refusal(folder).hasMessageContaining("lacks " + file);
  }

  @Test
  void aWholeFormIsUsedBesidePartOfAnother() throws IOException {
    Path folder = write("folders");
    Files.writeString(folder.resolve(TRAINING_PICKLE), "<html>");
    try (Tasksets data = builder(folder).imageSize(12).open()) {
      assertThat(data.classNames()).hasSize(7);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'\n <!DOCTYPE html><html>',an HTML page",
    "'',is empty",
    "version https://git-lfs.github.com/spec/v1,Git LFS"
  })
  void whatAFailedDownloadLeavesIsRecognised(String text, String cause) throws IOException {
    Path folder = write("protocol-4");
    Files.writeString(folder.resolve(TRAINING_PICKLE), text);
    refusal(folder).hasMessageContainingAll(TRAINING_PICKLE, cause);
  }

  @ParameterizedTest
  @CsvSource({
    "date.pkl,datetime.date",
    "function.pkl,builtins.print",
    "set.pkl,a set",
    "objects.pkl,dtype object",
    "protocol-0.pkl,protocol 2 to 5",
    "list.pkl,not a dict",
    "floats.pkl,'float32, not uint8'",
    "planes.pkl,'(4, 3, 12, 12)'",
    "fortran.pkl,C order",
    "far-row.pkl,row 4 of only 4",
    "shared-row.pkl,row 0 twice",
    "few-labels.pkl,1 labels for 4 images",
    "floats.hdf5,datasets/n01 is not an array of uint8",
    "huge.hdf5,more than 128 MB",
    "no-group.hdf5,no group"
  })
  void otherContentIsRefusedByName(String odd, String cause) throws IOException {
    Path file =
        odd.endsWith(".pkl")
            ? write("protocol-4").resolve(TRAINING_PICKLE)
            : write("torchmeta").resolve("train_data.hdf5");
    Files.write(file, TinyMiniImageNet.file("odd/" + odd));
    refusal(file.getParent()).hasMessageContainingAll(file.toString(), cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"protocol-2/" + TRAINING_PICKLE, "torchmeta/train_data.hdf5"})
  void aFileCutShortSaysSo(String name) throws IOException {
    Path folder = write(name.substring(0, name.indexOf('/')));
    Files.write(root.resolve(name), Arrays.copyOf(TinyMiniImageNet.file(name), 4000));
    refusal(folder).hasMessageContainingAll(root.resolve(name).toString(), "cut short");
  }

  @Test
  void aClassInTwoFilesIsRefused() throws IOException {
    Path folder = write("torchmeta");
    Files.write(folder.resolve("test_data.hdf5"), TinyMiniImageNet.file("torchmeta/val_data.hdf5"));
    refusal(folder).hasMessageContainingAll("n02", "two splits");
  }

  @Test
  void theFilesAreReadAgainOnlyOnceTheyChange() throws IOException {
    Path file = write("protocol-4").resolve(TRAINING_PICKLE);
    FileTime written = Files.getLastModifiedTime(file);
    Heard decoding = new Heard();
    builder(file.getParent()).progress(decoding).open().close();
    builder(file.getParent()).progress(decoding).open().close();
    assertThat(decoding.finished).hasSize(1);
    Files.write(file, new byte[(int) Files.size(file)]);
    Files.setLastModifiedTime(file, written);
    refusal(file.getParent()).hasMessageContaining("not a pickle");
  }
}
