package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.PlainArray;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageIndex;
import org.maml4j.tasksets.internal.images.ImageStore;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows cannot replace a file that is mapped")
class ImageCacheTest {
  @TempDir Path data;
  @TempDir Path cache;
  private final Heard heard = new Heard();

  @BeforeEach
  void writeData() throws IOException {
    TinyOmniglot.writeFolders(data);
  }

  private Tasksets.Builder builder() {
    return TinyOmniglot.builder(data, cache).progress(heard);
  }

  private static PlainArray sample(Tasksets.Builder builder) {
    return builder.ways(5).open().train().task(0).supportX();
  }

  @Test
  void imagesAreDecodedOnceForEachSize() {
    assertThat(sample(builder())).isEqualTo(sample(builder()));
    assertThat(heard.finished).containsExactly("Decoding omniglot 40");
    assertThat(builder().imageSize(20).open().inputShape().getShape()).containsExactly(1, 20, 20);
    sample(builder());
    assertThat(heard.finished).hasSize(2);
    assertThat(heard.warnings).isEmpty();
  }

  @Test
  void aChangedFolderOrZipReplacesItsCache() throws IOException {
    String before = builder().open().fingerprint();
    Map<String, byte[]> files = new TreeMap<>(TinyOmniglot.BACKGROUND_FILES);
    files.put("images_background/Runic/character01/01.png", TinyOmniglot.png(70, 70));
    TinyOmniglot.write(data, files);
    String after = builder().open().fingerprint();
    assertThat(after).isNotEqualTo(before);
    assertThat(TinyOmniglot.filesIn(cache)).hasSize(1);

    TinyOmniglot.writeZips(data);
    assertThat(builder().open().fingerprint()).isEqualTo(before);
    Files.write(data.resolve("images_background.zip"), TinyOmniglot.zip(files));
    assertThat(builder().open().fingerprint()).isEqualTo(after);
  }

  @Test
  void damageAnywhereIsNoticedAndRepaired() throws IOException {
    PlainArray expected = sample(builder());
    Path file = TinyOmniglot.filesIn(cache).get(0);
    byte[] whole = Files.readAllBytes(file);
    List<byte[]> damaged =
        new ArrayList<>(List.of(new byte[0], new byte[64], Arrays.copyOf(whole, 9000)));
    for (int at : new int[] {0, 20_000, whole.length - 100, whole.length - 8, whole.length - 1}) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 0x40;
      damaged.add(flipped);
    }
    for (byte[] content : damaged) {
      Files.write(file, content);
      assertThat(sample(builder())).isEqualTo(expected);
      assertThat(file).hasBinaryContent(whole);
    }
    assertThat(heard.warnings).hasSameSizeAs(damaged).allMatch(text -> text.contains("damaged"));
  }

  @Test
  void anUnwritableCacheOnlyWarns() throws IOException {
    Path blocked = Files.createFile(cache.resolve("a file"));
    assertThat(sample(builder().cacheDir(blocked))).isEqualTo(sample(builder()));
    assertThat(heard.warnings)
        .singleElement()
        .asString()
        .contains("cannot be written", "MAML_CACHE_DIR");
  }

  @Test
  void aBuildThatAnotherOvertakesStillSucceeds() throws IOException {
    List<PlainArray> overtaking = new ArrayList<>();
    Progress startsAnother =
        new Progress() {
          @Override
          public void update(String activity, long done, long total) {
            overtaking.add(sample(builder()));
          }

          @Override
          public void warn(String message) {
            heard.warn(message);
          }
        };
    PlainArray overtaken = sample(builder().progress(startsAnother));
    assertThat(overtaking).containsOnly(overtaken);
    assertThat(heard.finished).hasSize(1);
    assertThat(heard.warnings).isEmpty();
    assertThat(TinyOmniglot.filesIn(cache)).hasSize(1);
  }

  @Test
  void imagesPastTwoGigabytesAreReached() throws IOException {
    ImageFormat format = new ImageFormat(3, 84);
    ImageIndex index =
        new ImageIndex(
            format,
            List.of(
                new ImageIndex.ImageClass("a", 100_000), new ImageIndex.ImageClass("b", 10_000)));
    try (FileChannel file =
        FileChannel.open(
            cache.resolve("sparse"),
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.SPARSE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE)) {
      file.write(ByteBuffer.wrap(new byte[] {7}), 110_000L * 3 * 84 * 84 - 1);
      byte[] image = new byte[format.bytes()];
      ImageStore.mapped(file, index, "", new long[0]).copy(1, 9_999, image, 0);
      assertThat(image).endsWith(0, 7);
    }
  }
}
