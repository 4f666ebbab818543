package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;

class OmniglotFilesTest {
  private static final String ZIP = "images_evaluation.zip";
  private static final String DRAWING = "images_evaluation/Old_(Kana)/character02/03.png";

  @TempDir Path data;
  @TempDir Path cache;

  private Tasksets open(Path dataDir) {
    return TinyOmniglot.builder(dataDir, cache).open();
  }

  private String usualFingerprint() throws IOException {
    TinyOmniglot.writeZips(data.resolve("usual/omniglot"));
    return open(data.resolve("usual")).fingerprint();
  }

  private void assertRefused(byte[] zip, String... words) throws IOException {
    TinyOmniglot.writeZips(data);
    Files.write(data.resolve(ZIP), zip);
    assertThatThrownBy(() -> open(data))
        .isExactlyInstanceOf(InputException.class)
        .hasMessageContaining(data.resolve(ZIP).toString())
        .hasMessageContainingAll(words);
    assertThat(TinyOmniglot.filesIn(cache)).isEmpty();
    assertThat(data.resolve(ZIP)).hasBinaryContent(zip);
  }

  @Test
  void charactersAreSortedByNameAndInkIsLight() throws IOException {
    TinyOmniglot.writeZips(data.resolve("omniglot"));
    Tasksets tasks = open(data);
    assertThat(tasks.classNames())
        .hasSize(10)
        .startsWith("Old_(Kana)/character01")
        .endsWith("Runic/character06");
    double[] pixels = tasks.train().task(0).supportX().toDoubles();
    assertThat(pixels[0]).isZero();
    assertThat(Arrays.stream(pixels).max().orElseThrow()).isEqualTo(1);
    assertThat(TinyOmniglot.filesIn(data)).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"omniglot,.", "omniglot-py,.", "omniglot/omniglot-py,.", "omniglot-py,omniglot-py"})
  void unpackedFoldersEqualZips(String folder, String dataDir) throws IOException {
    TinyOmniglot.writeFolders(data.resolve(folder));
    assertThat(open(data.resolve(dataDir)).fingerprint()).isEqualTo(usualFingerprint());
  }

  @Test
  void repackingAndClutterChangeNothing() throws IOException {
    Map<String, byte[]> repacked = new TreeMap<>(Collections.reverseOrder());
    TinyOmniglot.EVALUATION_FILES.forEach(
        (name, png) -> repacked.put(name.replace('/', '\\'), png));
    repacked.put("__MACOSX/" + DRAWING, new byte[1]);
    repacked.put(DRAWING.replace("03.png", "._03.png"), new byte[1]);
    repacked.put(DRAWING.replace("03.png", "Thumbs.db"), new byte[1]);
    Files.write(data.resolve(ZIP), TinyOmniglot.zip(repacked));
    TinyOmniglot.write(data.resolve(TinyOmniglot.BACKGROUND), TinyOmniglot.BACKGROUND_FILES);
    assertThat(open(data).fingerprint()).isEqualTo(usualFingerprint());
  }

  @Test
  void absentDataSaysWhichFilesToPutWhere() {
    assertThatThrownBy(() -> Tasksets.omniglot(data).offline(true).open())
        .isInstanceOf(DataNotFoundException.class)
        .hasMessageContainingAll(
            "images_background.zip and images_evaluation.zip", "into " + data.resolve("omniglot"));
    assertThat(data).isEmptyDirectory();
  }

  @Test
  void halfOfTheDataIsIncompleteRatherThanAbsent() throws IOException {
    Files.write(data.resolve(ZIP), TinyOmniglot.EVALUATION_ZIP);
    assertThatThrownBy(() -> open(data))
        .isExactlyInstanceOf(InputException.class)
        .hasMessageContainingAll("incomplete", "Put images_background.zip from");
  }

  @Test
  void aTruncatedZipIsNamed() throws IOException {
    assertRefused(Arrays.copyOf(TinyOmniglot.EVALUATION_ZIP, 1500), "truncated");
  }

  @Test
  void anHtmlPageIsNamedEvenWithoutTheOtherZip() throws IOException {
    assertRefused("\n<!DOCTYPE html><p>Sign in".getBytes(StandardCharsets.UTF_8), "HTML page");
    Files.delete(data.resolve("images_background.zip"));
    assertThatThrownBy(() -> open(data)).hasMessageContaining("HTML page");
  }

  @Test
  void anEmptyFileIsNamed() throws IOException {
    assertRefused(new byte[0], "it is empty");
  }

  @Test
  void aFlippedBitInsideAZipIsNamed() throws IOException {
    byte[] zip = TinyOmniglot.EVALUATION_ZIP.clone();
    zip[120] ^= 1;
    assertRefused(zip, "damaged", "character01/01.png");
  }

  @Test
  void missingAndBrokenDrawingsAreNamed() throws IOException {
    Map<String, byte[]> files = new TreeMap<>(TinyOmniglot.EVALUATION_FILES);
    files.put(DRAWING, new byte[40]);
    assertRefused(TinyOmniglot.zip(files), DRAWING, "not a readable PNG");
    files.remove(DRAWING);
    assertRefused(TinyOmniglot.zip(files), "character02 has 3 drawings instead of 4");
    files.keySet().removeIf(name -> name.contains("character02"));
    assertRefused(TinyOmniglot.zip(files), "3 characters instead of 4");
  }
}
