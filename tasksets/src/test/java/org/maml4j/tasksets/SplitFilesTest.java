package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitFilesTest extends OpensAlbums {
  private static Album flat() {
    return new Album()
        .images("images/1.png", "images/2 b.png", "images/3.png", "images/unused.png")
        .text("test.csv", "filename,label\n3.png,z\n");
  }

  /** The folder's accent is decomposed, as macOS has it. */
  private static Album nested() {
    return new Album()
        .classes("data/he\u0301ron", "data/sea/grey gull", "data/sea/tern", "data/z")
        .text("splits/mine/test.txt", "z\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "filename,label\n1.png,é\n2 b.png,é",
        "\uFEFFFileName;LABEL\r\n\r\n2 b.png;é\r\n;\r\n1.png;é\r\n",
        "Birds, \"2024\n\nfilename,label\n1.png,é\n2 b.png,e\u0301\n",
        "sep=;\rid;\"Class\";\"File name\"\r7;\"é\";\"1.png\"\r8; é ; 2 b.png\r",
        "images\\1.png\té\n./images/2 b.PNG\té\n1.png\té",
        "\uFEFF1.png,é\r\n\uFEFF2 b.png,é\u001A",
        "Bild,Klasse\n/home/me/images/1.png,é\nC:\\images\\2 b.png,é\n# end",
        "filename,label\n1.png,é\nfilename,label\n2 b.png,é"
      })
  void csvsAreReadAsPeopleSaveThem(String csv) throws IOException {
    assertThat(summary(flat().text("train.csv", csv))).containsExactly("z TEST 1", "é TRAIN 2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "héron\ngrey gull\ntern",
        "\uFEFFhéron \r\n\r\nsea/\r\n",
        "Training classes\nClass;\n\"héron\";\ndata\\sea\\grey gull;\n# the last\nTern;",
        "héron/rot000\nhéron/rot090\nsea/grey gull/1.png\nsea/tern/2.png"
      })
  void listsAreReadAsPeopleSaveThem(String list) throws IOException {
    assertThat(summary(nested().text("splits/mine/train.txt", list)))
        .containsExactly("héron TRAIN 2", "sea/grey gull TRAIN 2", "sea/tern TRAIN 2", "z TEST 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "windows-1252"})
  void otherEncodingsAreRead(String charset) throws IOException {
    byte[] list = "héron".getBytes(Charset.forName(charset));
    assertThat(summary(nested().file("splits/mine/train.txt", list)))
        .containsExactly("héron TRAIN 2", "z TEST 2");
    assertThat(heard.warnings).singleElement().asString().contains("left out: 2", "grey gull");
  }

  @Test
  void aFirstLineThatNamesNoFolderIsNeverDroppedSilently() throws IOException {
    summary(nested().text("splits/mine/train.txt", "egret\nhéron\nsea"));
    assertThat(heard.warnings).singleElement().asString().contains("\"egret\", on line 1");
  }

  @Test
  void anEmptySplitFileGetsAWarning() throws IOException {
    assertThat(summary(flat().text("train.csv", "filename,label\n").text("val.csv", "1.png,a")))
        .containsExactly("a VALIDATION 1", "z TEST 1");
    assertThat(heard.warnings).first().asString().endsWith("train.csv lists nothing.");
  }

  @Test
  void aLabelTellsApartFilesOfOneName() throws IOException {
    Album album =
        new Album().classes("a", "b").text("train.csv", "1.png,a").text("val.csv", "1.png,b");
    assertThat(summary(album)).containsExactly("a TRAIN 1", "b VALIDATION 1");
    assertRefused(album.text("val.csv", "1.png,c"), "could be a/1.png or b/1.png");
  }

  @Test
  void faultsInCsvsNameTheirLine() throws IOException {
    String head = "filename,label\n\n1.png,a\n";
    assertRefused(
        flat().text("train.csv", head + "2 b.png,z"), "\"z\" is in two splits", "line 4 of");
    assertRefused(flat().text("train.csv", head + "2 b.png"), "no label on line 4");
    assertRefused(flat().text("train.csv", head + "1.png,b"), "labelled \"b\" on line 4");
    assertRefused(flat().text("train.csv", head + "\"2 b.png,a"), "line 4", "quote");
    assertRefused(flat().text("train.csv", head + "8.png,a\n9.png,a"), "8.png", "9.png", "--skip");
    assertRefused(flat().text("train.csv", "a\nb"), "train.csv has no columns");
  }

  @Test
  void faultsInListsNameTheirLine() throws IOException {
    String name = "splits/mine/train.txt";
    assertRefused(
        nested().text(name, "tern\nz"), "\"data/z\" is in two splits", "line 2", "test.txt");
    assertRefused(nested().text(name, "tern\n\negret"), "\"egret\", on line 3", "no folder");
    assertRefused(nested().text(name, "egret"), "\"egret\", on line 1", "no folder");
    assertRefused(
        nested().text(name, "tern").text("b/train.txt", "z").text("b/val.txt", "tern"),
        "several folders");
  }
}
