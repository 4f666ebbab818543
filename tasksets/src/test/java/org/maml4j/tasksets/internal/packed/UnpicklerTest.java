package org.maml4j.tasksets.internal.packed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.formats.internal.arrays.NumpyArray;
import org.maml4j.formats.internal.arrays.Unpickler;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.TinyMiniImageNet;
import org.maml4j.tasksets.internal.images.ImageFormat;

class UnpicklerTest {
  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5})
  void valuesAreThoseThatPythonWrote(int protocol, @TempDir Path folder) throws IOException {
    byte[] pickle = TinyMiniImageNet.file("odd/values-" + protocol + ".pkl");
    try (FileChannel file = FileChannel.open(Files.write(folder.resolve("values"), pickle))) {
      Map<?, ?> dict = (Map<?, ?>) Unpickler.read(file);
      long large = 1L << 40;
      assertThat(dict.get("plain"))
          .isEqualTo(
              List.of(
                  0L,
                  255L,
                  65535L,
                  -1L,
                  large,
                  -large,
                  0.5,
                  true,
                  200L,
                  -3L,
                  1.5,
                  "é",
                  "é",
                  "",
                  "n01",
                  List.of(1L, 2L)));
      NumpyArray ramp = (NumpyArray) dict.get("ramp");
      assertThat(ramp.shape()).containsExactly(9000);
      for (int from : new int[] {0, 1, 4095, 4096, 4097, 8192, 8999}) {
        byte[] expected = new byte[9000 - from];
        for (int i = 0; i < expected.length; i++) {
          expected[i] = (byte) ((from + i) * 7 % 251);
        }
        assertThat(ramp.bytes(from, expected.length)).isEqualTo(expected);
      }
    }
  }

  /** BINUNICODE, BINSTRING, BINBYTES, BINBYTES8, BYTEARRAY8 and FRAME. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "58ffffff7f",
        "54ffffffff",
        "4200000070",
        "8effffffffffffffff",
        "960000000001000000",
        "950000000000000040"
      })
  void aLengthBeyondTheFileIsRefused(String instruction) {
    byte[] pickle = HexFormat.of().parseHex("8005" + instruction + "2e");
    assertThatIOException()
        .isThrownBy(() -> readEveryImage(pickle))
        .withMessageContaining("where 1 are left");
  }

  @Test
  void endlessSmallValuesAreRefusedBeforeTheyFillTheHeap() {
    byte[] pickle = new byte[2_100_000];
    Arrays.fill(pickle, (byte) 'N');
    pickle[0] = (byte) 0x80;
    pickle[1] = 2;
    assertThatIOException()
        .isThrownBy(() -> readEveryImage(pickle))
        .withMessageContaining("instructions");
  }

  @Provide
  Arbitrary<String> pickles() {
    return Arbitraries.of(
        "protocol-2/mini-imagenet-cache-test.pkl",
        "protocol-3/mini-imagenet-cache-test.pkl",
        "protocol-4/mini-imagenet-cache-test.pkl",
        "protocol-5/mini-imagenet-cache-test.pkl",
        "python-2/mini-imagenet-cache-test.pkl",
        "metaoptnet/miniImageNet_category_split_test.pickle");
  }

  @Property(tries = 200, seed = "1")
  void aTruncatedPickleIsRefused(
      @ForAll("pickles") String name, @ForAll @IntRange(max = 10_000) int lost) {
    byte[] whole = TinyMiniImageNet.file(name);
    byte[] part = Arrays.copyOf(whole, whole.length - 1 - lost % whole.length);
    assertThatIOException()
        .isThrownBy(() -> readEveryImage(part))
        .withMessageContaining("cut short");
  }

  /** The instructions lie before and after the pixels, so the damage is aimed at both ends. */
  @Property(tries = 800, seed = "2")
  void aDamagedPickleIsRefusedOrGivesNoMoreThanItHolds(
      @ForAll("pickles") String name,
      @ForAll @IntRange(min = -400, max = 400) int place,
      @ForAll byte value) {
    byte[] pickle = TinyMiniImageNet.file(name);
    pickle[Math.floorMod(place, pickle.length)] = value;
    try {
      assertThat(readEveryImage(pickle)).isLessThanOrEqualTo(8 * 12 * 12 * 3);
    } catch (IOException refusal) {
      assertThat(refusal.getMessage()).isNotBlank();
    }
  }

  /** Returns how many bytes the images have. */
  private static int readEveryImage(byte[] pickle) throws IOException {
    Path file = Files.write(Files.createTempFile("maml4j", ".pkl"), pickle);
    try (FileChannel content = FileChannel.open(file)) {
      int bytes = 0;
      for (PackedClass each : PickledDict.read(content).classes(Split.TEST, Map.of())) {
        for (int image = 0; image < each.images(); image++) {
          bytes += each.pixels().of(image, new ImageFormat(3, 12)).pixels().length;
        }
      }
      return bytes;
    } finally {
      Files.delete(file);
    }
  }
}
