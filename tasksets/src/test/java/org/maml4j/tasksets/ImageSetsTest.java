package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.arrays.NumpyArray;
import org.maml4j.formats.internal.arrays.Unpickler;
import org.maml4j.tasksets.internal.images.Gallery;
import org.maml4j.tasksets.internal.images.Inventory;
import org.maml4j.tasksets.internal.sampling.ImageDataSet;
import org.maml4j.tasksets.internal.splits.Cifar100Classes;
import org.maml4j.tasksets.internal.splits.CubClasses;
import org.maml4j.tasksets.internal.splits.TieredClasses;

/** Reads the files that {@code make_image_set_files.py} wrote. */
class ImageSetsTest {
  private static final Map<String, byte[]> FILES = TinyMiniImageNet.unzip("/image-sets.zip");
  private static final Map<String, Function<Path, Tasksets.Builder>> SETS =
      Map.of(
          "fc100",
          Tasksets::fc100,
          "cifar-fs",
          Tasksets::cifarFs,
          "cub",
          Tasksets::cub,
          "tiered",
          Tasksets::tieredImageNet,
          "album",
          Tasksets::metaAlbum);

  @TempDir Path root;
  private final Heard heard = new Heard();

  /** Writes forms over each other, into the named folder of a new one. */
  private Path write(String below, String... forms) throws IOException {
    Path folder = Files.createTempDirectory(root, "data");
    for (String form : forms) {
      TinyMiniImageNet.write(FILES, form, folder.resolve(below));
    }
    return folder;
  }

  private ImageDataSet open(String set, Path place) {
    return (ImageDataSet)
        SETS.get(set)
            .apply(place)
            .imageSize(6, 4)
            .cacheDir(root.resolve("cache"))
            .progress(heard)
            .unsampled();
  }

  private static List<String> parents(ImageDataSet data) {
    return data.data().examples().classes().stream()
        .map(each -> String.valueOf(each.parent()))
        .toList();
  }

  private static List<PlainArray> pixels(ImageDataSet data, Split split) {
    Gallery gallery = data.gallery();
    return gallery.images(split).stream().map(image -> gallery.pixels(List.of(image))).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "fc100,cifar-pickles",
    "fc100,cifar-torchmeta",
    "fc100,cifar-unlisted",
    "fc100,cifar-archive",
    "fc100,cifar-unpacked",
    "cifar-fs,cifar-pickles",
    "cifar-fs,cifar-torchmeta",
    "cifar-fs,cifar-archive",
    "cifar-fs,cifar-unpacked",
    "cub,cub-torchmeta",
    "cub,cub-release",
    "tiered,tiered-png tiered-synsets"
  })
  void aFormGivesTheClassesSplitsAndPixelsOfSplitFolders(String set, String forms)
      throws IOException {
    Inventory expected =
        open(set, write(set.replace("tiered", "tiered_imagenet"), set + "-folders")).inventory();
    assertThat(heard.warnings).isEmpty();
    Inventory actual = open(set, write("", forms.split(" ", -1))).inventory();
    assertThat(actual.classes()).isEqualTo(expected.classes());
    assertThat(actual.fingerprint()).isEqualTo(expected.fingerprint());
  }

  @ParameterizedTest
  @ValueSource(strings = {"tiered-png", "tiered-torchmeta", "tiered-npz"})
  void tieredClassesWithoutSynsetsHaveTheSamePixels(String form) throws IOException {
    ImageDataSet expected = open("tiered", write("", "tiered-folders"));
    ImageDataSet actual = open("tiered", write("", form));
    for (Split split : Split.values()) {
      assertThat(pixels(actual, split))
          .containsExactlyInAnyOrderElementsOf(pixels(expected, split));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "fc100,cifar-archive,fruit_and_vegetables;people;large_carnivores;aquatic_mammals;household_furniture;large_omnivores_and_herbivores",
    "tiered,tiered-png,passerine;aquatic bird;sporting dog;fish",
    "tiered,tiered-torchmeta,passerine;aquatic bird;sporting dog;fish",
    "tiered,tiered-folders,n01473806;n01524359;n01844917;n02098550"
  })
  void superclassesAreParentsAlsoFromTheCache(String set, String form, String expected)
      throws IOException {
    Path folder = write("", form);
    assertThat(parents(open(set, folder))).containsExactly(expected.split(";", -1));
    assertThat(parents(open(set, folder))).containsExactly(expected.split(";", -1));
    assertThat(heard.finished).hasSize(1);
  }

  @Test
  void misnumberedSuperclassesAreNotUsed() throws IOException {
    assertThat(parents(open("tiered", write("", "tiered-png", "tiered-misnumbered"))))
        .containsOnly("null");
    assertThat(heard.warnings).singleElement().asString().contains("superclass");
  }

  @Test
  void publishedSplitsHaveTheirPapersSizes() {
    assertThat(
            Stream.of(
                    Cifar100Classes.FC100,
                    Cifar100Classes.CIFAR_FS,
                    CubClasses.HILLIARD,
                    CubClasses.META_DATASET,
                    TieredClasses.PUBLISHED)
                .map(
                    each ->
                        Stream.of(Split.values())
                            .map(split -> each.numbered(split).size())
                            .toList()))
        .containsExactly(
            List.of(60, 20, 20),
            List.of(64, 16, 20),
            List.of(100, 50, 50),
            List.of(140, 30, 30),
            List.of(351, 97, 160));
  }

  @Test
  void fc100SplitsTheFoldersOfCifarFsAfresh() throws IOException {
    assertThat(open("fc100", write("cifar-fs", "cifar-fs-folders")).inventory().fingerprint())
        .isEqualTo(open("fc100", write("", "fc100-folders")).inventory().fingerprint());
  }

  @Test
  void foldersThatDepartFromThePublishedSplitAreFollowedWithAWarning() throws IOException {
    assertThat(Album.summary(open("fc100", write("", "cifar-fs-folders")).inventory()))
        .contains("bear TRAIN 2");
    assertThat(heard.warnings)
        .singleElement()
        .asString()
        .contains("other splits than FC100", "bed");
  }

  @Test
  void cubHasMetaDatasetsSplitInLearn2learnsFolder() throws IOException {
    Path data =
        new Album()
            .classes(
                "cubirds200/CUB_200_2011/images/002.Laysan_Albatross",
                "cubirds200/CUB_200_2011/images/009.Brewer_Blackbird",
                "cubirds200/CUB_200_2011/images/044.Frigatebird")
            .folderIn(root);
    assertThat(Album.summary(open("cub", data).inventory()))
        .containsExactly(
            "002.Laysan_Albatross TRAIN 2",
            "009.Brewer_Blackbird TEST 2",
            "044.Frigatebird VALIDATION 2");
    assertThat(heard.warnings)
        .anyMatch(text -> text.contains("140 / 30 / 30"))
        .anyMatch(text -> text.contains("only 3 of the 200"));
  }

  @Test
  void aClassThatNoSplitHasIsRefused() throws IOException {
    Path data = new Album().classes("cifar100/apple", "cifar100/unicorn").folderIn(root);
    assertThatThrownBy(() -> open("fc100", data))
        .hasMessageContainingAll("unicorn", "--dataset folder");
  }

  @Test
  void anArchiveOrAZipMayBeNamedItselfAndLeavesNothingUnpacked() throws IOException {
    assertThat(
            open("fc100", write("", "cifar-archive").resolve("cifar-100-python.tar.gz"))
                .description()
                .classNames())
        .hasSize(6);
    assertThat(
            open("cub", new Album().classes("train/a", "val/b", "test/c").zipIn(root))
                .description()
                .classNames())
        .hasSize(3);
    assertThat(root.resolve("cache").toFile().list()).containsExactly("decoded");
  }

  @ParameterizedTest
  @CsvSource({
    "fc100,cifar-archive,cifar-100-python.tar.gz",
    "fc100,cifar-unpacked,cifar-100-python/test",
    "fc100,cifar-torchmeta,cifar100/fc100/val_labels.json",
    "cub,cub-torchmeta,cub/val_data.hdf5",
    "tiered,tiered-png,train_images_png.pkl",
    "tiered,tiered-png,val_labels.pkl",
    "tiered,tiered-npz,test_images.npz",
    "tiered,tiered-npz,val_images.npz"
  })
  void aFileThatIsCutShortIsNamed(String set, String form, String name) throws IOException {
    Path folder = write("", form);
    byte[] whole = Files.readAllBytes(folder.resolve(name));
    Files.write(folder.resolve(name), Arrays.copyOf(whole, whole.length * 2 / 3));
    assertThatThrownBy(() -> open(set, folder))
        .isExactlyInstanceOf(InputException.class)
        .hasMessageContaining(folder.resolve(name) + " cannot be read");
  }

  @Test
  void aChangedPixelOfAnNpzIsNoticed() throws IOException {
    Path folder = write("", "tiered-npz");
    byte[] bytes = Files.readAllBytes(folder.resolve("train_images.npz"));
    bytes[bytes.length - 200]++;
    Files.write(folder.resolve("train_images.npz"), bytes);
    assertThatThrownBy(() -> open("tiered", folder)).hasMessageContaining("checksum");
  }

  @Test
  void aMissingFileIsNamed() throws IOException {
    Path folder = write("", "tiered-png");
    Files.delete(folder.resolve("val_labels.pkl"));
    assertThatThrownBy(() -> open("tiered", folder)).hasMessageContaining("lacks val_labels.pkl.");
  }

  @Test
  void theHdf5FilesOfAnotherDataSetAreRefused() throws IOException {
    Path folder = TinyMiniImageNet.write("torchmeta", root.resolve("mini"));
    assertThatThrownBy(() -> open("cub", folder)).hasMessageContaining("another data set");
  }

  @ParameterizedTest
  @CsvSource({
    "fc100,FC100_",
    "cifar-fs,cifar-100-python.tar.gz",
    "cub,CUB_200_2011",
    "tiered,_images.npz",
    "album,labels.csv"
  })
  void absenceSaysWhatWasLookedFor(String set, String sought) {
    assertThatThrownBy(() -> open(set, root))
        .isInstanceOf(DataNotFoundException.class)
        .hasMessageContaining(sought);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 5})
  void aLongListOfArraysKeepsEachOnesBytes(int protocol) throws IOException {
    try (FileChannel file = FileChannel.open(write("", "arrays").resolve(protocol + ".pkl"))) {
      List<NumpyArray> arrays = Unpickler.readArrays(file);
      assertThat(arrays).hasSize(1200);
      assertThat(arrays.get(1100).bytes(1098, 2)).containsExactly(1100 % 256, 1100 % 256);
      assertThat(arrays.get(1101).bytes(0, 3)).containsOnly(1101 % 256);
    }
  }

  private static Album album(String table) {
    return new Album()
        .images("BRD/images/1.jpg", "BRD/images/2.jpg", "BRD/images/3.jpg")
        .text("BRD/labels.csv", table);
  }

  @Test
  void metaAlbumFollowsItsTableInAFolderOrAZip() throws IOException {
    Album album =
        album(
            "FILE_NAME,CATEGORY,SUPER_CATEGORY\n"
                + "1.jpg,\"heron, grey\",waders\n"
                + "2.jpg,owl,\n\n"
                + "3.jpg,owl,\n");
    for (Path place : List.of(album.folderIn(root), album.zipIn(root))) {
      ImageDataSet data = open("album", place);
      assertThat(Album.summary(data.inventory()))
          .containsExactly("heron, grey TRAIN 1", "owl TRAIN 2");
      assertThat(parents(data)).containsExactly("waders", "null");
    }
    assertThat(heard.warnings).isEmpty();
  }

  @Test
  void metaAlbumsInfoRenamesColumns() throws IOException {
    Album album =
        album("kind;ID;super_category\r\nheron;1.jpg;a\r\nowl;2.jpg;a\r\n")
            .text(
                "BRD/info.json",
                "{\"image_column_name\": \"id\", \"category_column_name\": \"Kind\","
                    + " \"has_super_categories\": false}");
    assertThat(parents(open("album", album.folderIn(root)))).containsExactly("null", "null");
    assertThat(heard.warnings).singleElement().asString().contains("left out", "3.jpg");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NAME,CATEGORY/1.jpg,a|no column FILE_NAME",
        "FILE_NAME,CATEGORY/1.jpg,a/2.jpg,|Row 3",
        "FILE_NAME,CATEGORY/1.jpg,a/1.jpg,b|Keep one",
        "FILE_NAME,CATEGORY/9.jpg,a|9.jpg",
        "FILE_NAME,CATEGORY|lists no image"
      })
  void aFaultOfMetaAlbumsTableIsNamed(String table, String cause) throws IOException {
    Path folder = album(table.replace('/', '\n')).folderIn(root);
    assertThatThrownBy(() -> open("album", folder))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }
}
