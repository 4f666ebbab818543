package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.tasksets.internal.images.OneSplit;
import org.maml4j.tasksets.internal.splits.ClassNames;

/** Nothing in a folder is dropped, merged or read from a stale cache in silence. */
class LeftOutTest extends OpensAlbums {
  @Test
  void foldersAndFilesThatAreNotReadAreNamedAtEveryStart() throws IOException {
    Path zip =
        new Album()
            .classes("heron", "tern")
            .text("wren/1.jp2", "")
            .text("tern/3.cr2", "")
            .text("tern/notes.txt", "")
            .text("README", "")
            .zipIn(temp);
    builder(zip).unsampled().inventory();
    builder(zip).unsampled().inventory();
    assertThat(heard.warnings).hasSize(4);
    assertThat(heard.warnings.get(2)).contains("Folders without", ": wren. ");
    assertThat(heard.warnings.get(3)).contains("unknown formats", ": tern/3.cr2. ");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void brokenLinksAndEmptyClassesAreNamed() throws IOException {
    Path folder = new Album().classes("heron", "tern").folderIn(temp);
    Files.createSymbolicLink(folder.resolve("swift"), temp.resolve("unmounted"));
    Files.createDirectory(folder.resolve("kite"));
    builder(folder).unsampled().inventory();
    assertThat(heard.warnings)
        .satisfiesExactly(
            links -> assertThat(links).contains("lead nowhere", ": swift. "),
            empty -> assertThat(empty).contains(": kite. "));
  }

  @Test
  void imagesThatNoTableNamesAndLabelsSpelledTwiceAreNamed() throws IOException {
    summary(
        new Album()
            .images("1.png", "2.png", "3.png")
            .text("train.csv", "1.png,Great Tit")
            .text("test.csv", "2.png,great_tit"));
    assertThat(heard.warnings)
        .satisfiesExactly(
            unlisted -> assertThat(unlisted).contains("left out: 1, such as 3.png"),
            twins -> assertThat(twins).contains("\"Great Tit\" and \"great_tit\""));
  }

  @Test
  void paddingWithNulsMakesNoOtherClass() throws IOException {
    Album album = new Album().images("1.png", "2.png", "3.png").text("test.csv", "3.png,z");
    assertThat(summary(album.text("train.csv", "1.png,a\0\0\n2.png,a")))
        .containsExactly("a TRAIN 2", "z TEST 1");
  }

  @ParameterizedTest
  @CsvSource({
    "Cat,cat,true",
    "Café,cafe,true",
    "007,7,true",
    "7.0,7,true",
    "sea-gull,Sea Gull,true",
    "A,a,false",
    "1_11,11_1,false",
    "1.05,1.5,false",
    "c++,c#,false",
    "-10,10,false",
    "100,10,false"
  })
  void spellingsOfOneNameHaveOneKey(String one, String other, boolean same) {
    assertThat(ClassNames.key(one).equals(ClassNames.key(other))).isEqualTo(same);
  }

  @ParameterizedTest
  @CsvSource({"255,1", "4095,1", "16383,1", "16384,0", "65535,0"})
  void dimImagesOfSixteenBitsAreNamed(int brightest, int warnings) throws IOException {
    BufferedImage image = new BufferedImage(2, 2, BufferedImage.TYPE_USHORT_GRAY);
    image.getRaster().setSample(1, 1, 0, brightest);
    summary(new Album().classes("a", "b").file("b/deep.png", Album.png(image)));
    assertThat(heard.warnings)
        .hasSize(warnings)
        .allMatch(text -> text.matches("16-bit.*b/deep.png.*"));
  }

  private Tasksets.Builder testing(Path data, String... trained) {
    return builder(data).only(new OneSplit(Split.TEST, Set.of(trained)));
  }

  @Test
  void aLoneTestFolderIsTestedWholeUnlessItWasTrainedOn() throws IOException {
    Path zip =
        new Album().classes("test/a", "test/b", "test/c", "test/d", "test/e", "test/f").zipIn(temp);
    assertThat(testing(zip, "x").open().test().classes()).hasSize(6);
    assertThat(heard.warnings).singleElement().asString().contains("all its 6 classes");
    Tasksets dealt = builder(zip).open();
    assertThat(heard.warnings).hasSize(2).last().asString().contains("6 classes", "2 for testing");
    String[] trained =
        dealt.train().classes().stream().map(dealt.classNames()::get).toArray(String[]::new);
    assertThat(testing(zip, trained).open().test().classes())
        .hasSize(2)
        .isEqualTo(dealt.test().classes());
  }

  @Test
  void aLoneTableOrListIsTestedWhole() throws IOException {
    Album table =
        new Album()
            .images("1.png", "2.png", "3.png", "4.png")
            .text("test.csv", "1.png,a\n2.png,a\n3.png,b\n4.png,b");
    Album list = new Album().classes("a", "b", "c").text("test.txt", "a\nb");
    for (Album each : List.of(table, list)) {
      assertThat(Album.summary(testing(each.zipIn(temp), "x").unsampled().inventory()))
          .containsExactly("a TEST 2", "b TEST 2");
    }
  }

  @Test
  void faultsOfOtherSplitsStopOnlyThoseWhoNeedThem() throws IOException {
    Album album =
        new Album()
            .classes("test/a", "test/b")
            .images("train/c/1.png")
            .text("train/c/2.png", "no image");
    Path zip = album.zipIn(temp);
    assertThat(testing(zip).open().test().classes()).hasSize(2);
    assertThatThrownBy(builder(zip)::open).hasMessageContaining("train/c/2.png");
    assertThatThrownBy(testing(album.text("test/a/3.png", "no image").zipIn(temp))::open)
        .hasMessageContainingAll("1 unreadable", "test/a/3.png");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows cannot replace a file that is mapped")
  void anEditThatKeepsSizeAndTimeIsNoticed() throws IOException {
    Path folder = new Album().classes("a", "b").text("a/3.pgm", "P5 1 1 255 x").folderIn(temp);
    String before = builder(folder).unsampled().inventory().fingerprint();
    Path file = folder.resolve("a/3.pgm");
    FileTime time = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.writeString(file, "P5 1 1 255 y"), time);
    assertThat(builder(folder).unsampled().inventory().fingerprint()).isNotEqualTo(before);
  }
}
