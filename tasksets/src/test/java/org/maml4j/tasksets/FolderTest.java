package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;
import org.maml4j.Task;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageIndex;
import org.maml4j.tasksets.internal.images.ImageSource;
import org.maml4j.tasksets.internal.images.ImageStore;
import org.maml4j.tasksets.internal.images.Inventory;
import org.maml4j.tasksets.internal.splits.ClassSplit;

class FolderTest extends OpensAlbums {
  @Test
  void packingWrappingAndClutterChangeNothing() throws IOException {
    Tasksets plain = builder(new Album().classes("a/x", "a/y", "b c").folderIn(temp)).open();
    Album cluttered =
        new Album()
            .classes("top/train/a/x", "top/train/a/y", "top/train/b c")
            .images("top/preview.png", "top/train/.thumbnails/1.png")
            .text("top/train/a/x/._1.png", "resource fork")
            .text("top/train/a/x/.DS_Store", "")
            .text("top/train/a/x/Thumbs.db", "")
            .images("top/train/@eaDir/1.png", "$Recycle.Bin/1.png", "lost+found/1.png")
            .text("__MACOSX/top/train/a/x/1.png", "resource fork");
    assertThat(plain.classNames()).containsExactly("a/x", "a/y", "b c");
    for (Path data : List.of(cluttered.folderIn(temp), cluttered.zipIn(temp))) {
      assertThat(builder(data).open().fingerprint()).isEqualTo(plain.fingerprint());
    }
    assertThat(heard.warnings).hasSize(2).allMatch(text -> text.contains("top/preview.png"));
  }

  @Test
  void aTaskHoldsItsClassesPixels() throws IOException {
    Album album = new Album().classes("test/z");
    for (String name : List.of("1.PNG", "2.png")) {
      album.file("train/red/" + name, Album.png(0xFF0000));
      album.file("train/blue/" + name, Album.png(0x0000FF));
    }
    Task task = builder(album.folderIn(temp)).open().train().task(0);
    assertThat(task.supportX().toDoubles())
        .isEqualTo(
            task.classes().get(0) == 0
                ? new double[] {0, 0, 1, 1, 0, 0}
                : new double[] {1, 0, 0, 0, 0, 1});
  }

  @ParameterizedTest
  @CsvSource({"2,2,0,0", "9,3,3,3", "14,6,4,4", "15,5,5,5", "30,19,5,6", "100,64,16,20"})
  void classesAreDealtWithFiveEachWhereThereAreEnough(int all, int train, int valid, int test) {
    assertThat(ClassSplit.Sizes.of(all)).isEqualTo(new ClassSplit.Sizes(train, valid, test));
  }

  @Test
  void onlyTheSplitSeedDealsTheClasses() throws IOException {
    Path data = new Album().classes("abcdefghijklmno".split("")).zipIn(temp);
    assertThat(builder(data).open().test().classes())
        .hasSize(5)
        .isEqualTo(builder(data).seed(1).open().test().classes())
        .isNotEqualTo(builder(data).splitSeed(1).open().test().classes());
    assertThat(heard.finished).containsExactly("Decoding folder 30");
  }

  @Test
  void splitFoldersAreFollowedAndEnterTheFingerprint() throws IOException {
    Album album = new Album().classes("x/Train/a", "x/Train/train", "x/valid/c", "x/test/d");
    assertThat(summary(album))
        .containsExactly("a TRAIN 2", "c VALIDATION 2", "d TEST 2", "train TRAIN 2");
    Album swapped = new Album().classes("x/Train/a", "x/Train/train", "x/test/c", "x/valid/d");
    assertThat(builder(album.zipIn(temp)).open().fingerprint())
        .isNotEqualTo(builder(swapped.zipIn(temp)).open().fingerprint());
  }

  @Test
  void classesNamedLikeSplitsAreClasses() throws IOException {
    assertThat(builder(new Album().classes("test", "train").zipIn(temp)).open().classNames())
        .containsExactly("test", "train");
  }

  @Test
  void layoutsThatCannotWorkAreRefused() throws IOException {
    assertRefused(new Album().classes("train/a", "train/b", "test/a"), "\"a\" is in two splits");
    assertRefused(new Album().images("1.png", "2.png"), "no class", "one folder of images");
    assertRefused(new Album().text("notes.txt", "none"), "holds no PNG");
    assertThatThrownBy(builder(temp.resolve("absent"))::open).hasMessageContaining("not exist");
  }

  @Test
  void neitherADoubledFolderNorLetterCaseHidesAClassInTwoSplits() throws IOException {
    assertRefused(new Album().classes("train/train/a", "test/test/a"), "\"a\" is in two splits");
    assertRefused(new Album().classes("train/Heron", "test/heron"), "is in two splits");
    assertRefused(new Album().classes("train/train/a", "train/a", "test/b"), "has two folders");
    assertThat(summary(new Album().classes("train/train/a", "train/train/A", "test/test/b")))
        .containsExactly("A TRAIN 2", "a TRAIN 2", "b TEST 2");
  }

  @ParameterizedTest
  @CsvSource({
    "train,eval",
    "x/dev,x/train",
    "seg_train/seg_train,seg_test/seg_test",
    "all,myTestSet"
  })
  void foldersThatLookLikeSplitsMayShareNoClass(String one, String other) throws IOException {
    assertRefused(
        new Album().classes(one + "/heron", one + "/egret", other + "/Heron"),
        "look like splits",
        "--data-dir");
  }

  @Test
  void otherFoldersMayShareNames() throws IOException {
    Album album =
        new Album()
            .classes(
                "images_background/Latin/character01", "images_background/Medieval/character01")
            .classes(
                "images_evaluation/Devanagari/character01", "images_evaluation/Keble/character01");
    assertThat(summary(album)).hasSize(4);
  }

  @Test
  void whatIsLeftOutIsToldAtEveryStart() throws IOException {
    Album album = new Album().classes("a", "b", "c").images("loose.png");
    Path data = album.text("train.txt", "Birds\na").text("test.txt", "b").folderIn(temp);
    builder(data).unsampled().inventory();
    List<String> first = List.copyOf(heard.warnings);
    heard.warnings.clear();
    builder(data).unsampled().inventory();
    assertThat(heard.finished).hasSize(1);
    assertThat(heard.warnings).hasSize(3).isEqualTo(first);
  }

  @Test
  void aClassOfSkippedImagesGoesAsIfDeleted() throws IOException {
    Album album = new Album().classes("a", "c");
    String clean = builder(album.zipIn(temp)).open().fingerprint();
    Path data = album.text("b/1.png", "").zipIn(temp);
    assertThat(builder(data).skipBadImages(true).open().fingerprint()).isEqualTo(clean);
    Path hopeless = new Album().text("a/1.png", "").text("b/1.png", "").zipIn(temp);
    assertThatThrownBy(builder(hopeless).skipBadImages(true)::open)
        .hasMessageContaining("Repair the skipped images");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void anImageReturnsOnceItMayBeRead() throws IOException {
    Path data = new Album().classes("a", "b").folderIn(temp);
    Path image = data.resolve("a/1.png");
    Files.setPosixFilePermissions(image, PosixFilePermissions.fromString("---------"));
    assumeTrue(!Files.isReadable(image), "this user may read any file");
    assertThat(Album.summary(builder(data).skipBadImages(true).unsampled().inventory()))
        .contains("a TRAIN 1");
    Files.setPosixFilePermissions(image, PosixFilePermissions.fromString("rw-------"));
    assertThat(Album.summary(builder(data).skipBadImages(true).unsampled().inventory()))
        .contains("a TRAIN 2");
  }

  @Test
  void aPublishedDataSetNeedsAllThreeSplits() throws IOException {
    Album folders = new Album().classes("train/a", "test/b");
    Album lists = new Album().classes("a", "b").text("train.txt", "a").text("test.txt", "b");
    for (Album album : List.of(folders, lists)) {
      assertThatThrownBy(Tasksets.miniImageNet(album.folderIn(temp)).cacheDir(temp)::open)
          .hasMessageContaining("lacks the validation split");
    }
  }

  @Test
  void smallClassesAreAllNamedButCanBeListed() throws IOException {
    Album album = new Album().classes("a").images("egret/1.png", "heron/1.png");
    assertRefused(album, "\"egret\" of folder has 1 images", "\"heron\"", "need 2", "add images");
    assertThat(summary(album)).hasSize(3);
    for (int i = 0; i < 9; i++) {
      album.images(i + "/1.png");
    }
    assertRefused(album, "1 more", "The data command lists them all");
  }

  @Test
  void badImagesAreAllListedAndSkippedOnlyWhenAsked() throws IOException {
    Album album = new Album().classes("a", "b", "c");
    String clean = builder(album.folderIn(temp)).open().fingerprint();
    Path data = album.text("a/0.png", "").text("c/9.jpg", "<html>").folderIn(temp);
    for (int start = 0; start < 2; start++) {
      assertThat(builder(data).skipBadImages(true).open().fingerprint()).isEqualTo(clean);
    }
    assertThat(heard.finished).containsExactly("Decoding folder 6", "Decoding folder 8");
    assertThat(heard.warnings).hasSize(2).allMatch(text -> text.contains(data + "/c/9.jpg"));
    assertThatThrownBy(builder(data)::open)
        .hasMessageContainingAll(data + "/a/0.png", data + "/c/9.jpg", "--skip-bad-images");
  }

  @Test
  void skippedImagesLeaveNoGapInLaterBlocks() {
    ImageFormat format = new ImageFormat(1, 64);
    ImageIndex index = new ImageIndex(format, List.of(new ImageIndex.ImageClass("a", 200)));
    ImageSource source =
        new ImageSource(
            "",
            index,
            i -> {
              if (i % 2 == 1) {
                throw new InputException("odd");
              }
              return new Picture(Arrays.copyOf(new byte[] {(byte) i}, format.bytes()), i, false);
            },
            ImageSource.OnFault.SKIP);
    ImageStore store = ImageStore.inMemory(source, Progress.SILENT);
    assertThat(store.index().images()).isEqualTo(100);
    byte[] image = new byte[format.bytes()];
    for (int i = 0; i < 100; i++) {
      store.copy(0, i, image, 0);
      assertThat(image[0]).isEqualTo((byte) (2 * i));
    }
  }

  @Test
  void aChangedListRebuildsTheCacheAndOtherFilesDoNot() throws IOException {
    Path data =
        new Album()
            .classes("a", "b", "c")
            .text("train.txt", "a\nb")
            .text("test.txt", "c")
            .folderIn(temp);
    builder(data).open();
    Files.writeString(data.resolve("train.log"), "iteration 1");
    assertThat(builder(data).open().train().classes()).containsExactly(0, 1);
    assertThat(heard.finished).hasSize(1);
    Files.writeString(data.resolve("train.txt"), "b\nc\n");
    Files.writeString(data.resolve("test.txt"), "a\n");
    assertThat(builder(data).open().train().classes()).containsExactly(1, 2);
  }

  @Test
  void identicalImagesAreReportedOnlyAcrossSplits() throws IOException {
    Album album = new Album().classes("train/a", "train/b", "test/c");
    album.file("train/b/3.png", Album.png(1)).file("test/c/copy.png", Album.png(4));
    assertThat(builder(album.zipIn(temp)).unsampled().inventory().duplicates())
        .containsExactly(
            List.of(
                new Inventory.Image("b", Split.TRAIN, 1, "train/b/2.png"),
                new Inventory.Image("c", Split.TEST, 2, "test/c/copy.png")));
  }

  @Test
  void aZipFromWindowsKeepsItsAccents() throws IOException {
    Path zip = temp.resolve("dos.zip");
    try (ZipOutputStream out =
        new ZipOutputStream(Files.newOutputStream(zip), Charset.forName("IBM437"))) {
      for (String name : List.of("héron\\1.png", "Möwe\\ä.png")) {
        out.putNextEntry(new ZipEntry(name));
        out.write(Album.png(1));
      }
    }
    assertThat(Album.summary(builder(zip).unsampled().inventory()))
        .containsExactly("Möwe TRAIN 1", "héron TRAIN 1");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void namesOnDiskAreReadWhateverTheLocaleAndLinksAreFollowed() throws IOException {
    Path data = Files.createDirectory(temp.resolve("data"));
    // As bytes: composed UTF-8, decomposed UTF-8, and Latin-1.
    for (String name : List.of("%C3%A9+1", "e%CC%81+2", "%E9+3")) {
      Path folder = Files.createDirectory(Path.of(URI.create(data.toUri() + name)));
      Files.write(folder.resolve("1.png"), Album.png(1));
    }
    Files.createSymbolicLink(data.resolve("loop"), data);
    Files.createSymbolicLink(data.resolve("z"), new Album().images("1.png").folderIn(temp));
    assertThat(builder(data).unsampled().inventory().classes())
        .extracting(Inventory.Entry::name)
        .containsExactly("z", "é+1", "é+2", "é+3");
    Files.createSymbolicLink(data.resolve("z/gone.png"), temp.resolve("nowhere"));
    assertThatThrownBy(builder(data)::unsampled).hasMessageContaining("z/gone.png cannot be read");
  }

  @Test
  void theVinyalsSplitIsForOmniglotAlone() {
    assertThatThrownBy(() -> builder(temp).splitScheme("vinyals")).hasMessageContaining("omniglot");
    assertThatThrownBy(() -> builder(temp).splitScheme("own")).hasMessageContaining("Use random,");
  }

  @Test
  void theRealCifarHasBertinettosSplit() {
    String dataDir = System.getenv("MAML_DATA_DIR");
    assumeTrue(
        dataDir != null && Files.exists(Path.of(dataDir, "cifar-fs")),
        "MAML_DATA_DIR does not hold cifar-fs/");
    Tasksets data = Tasksets.cifarFs().cacheDir(temp).open();
    assertThat(data.train().classes()).hasSize(64);
    assertThat(data.test().classes()).hasSize(20);
    assertThat(data.validation().classes().stream().map(data.classNames()::get))
        .hasSize(16)
        .startsWith("beaver", "beetle", "butterfly");
  }

  @Test
  void cifarIsFoundByItsNameAndNeverTakenForAnother() throws IOException {
    Path data =
        new Album()
            .classes("cifar-fs/cifar100/data/a", "cifar-fs/cifar100/data/b")
            .text("cifar-fs/cifar100/splits/bertinetto/train.txt", "a")
            .classes("cifar-fs/cifar100/data/c")
            .text("cifar-fs/cifar100/splits/bertinetto/val.txt", "c")
            .text("cifar-fs/cifar100/splits/bertinetto/test.txt", "b")
            .folderIn(temp);
    for (String below : List.of("", "cifar-fs", "cifar-fs/cifar100")) {
      Inventory found =
          Tasksets.cifarFs(data.resolve(below)).cacheDir(temp).unsampled().inventory();
      assertThat(Album.summary(found)).containsExactly("a TRAIN 2", "b TEST 2", "c VALIDATION 2");
      assertThat(found.inputShape().getShape()).containsExactly(3, 32, 32);
    }
    assertThatThrownBy(Tasksets.miniImageNet(data)::open).isInstanceOf(DataNotFoundException.class);
    assertThatThrownBy(Tasksets.cifarFs(temp)::open)
        .isInstanceOf(DataNotFoundException.class)
        .hasMessageContaining("cifar100.zip");
  }
}
