package org.maml4j.formats.internal.arrays;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

/** Files are put together here by the format's description. CI also reads the real PyTorch's. */
class TorchFileTest {
  private static final String HOOKS = "\u0089ccollections\nOrderedDict\n)R";

  @TempDir Path dir;

  private static String text(String text) {
    return "X" + (char) text.length() + "\0\0\0" + text;
  }

  private static String tuple(int... numbers) {
    return IntStream.of(numbers)
        .mapToObj(n -> "J" + little(n, 4))
        .collect(Collectors.joining("", "(", "t"));
  }

  private static String little(long value, int bytes) {
    return IntStream.range(0, bytes)
        .mapToObj(i -> String.valueOf((char) (value >> 8 * i & 255)))
        .collect(Collectors.joining());
  }

  /** A view of the one storage, which holds 0 to 5. */
  private static String tensor(int offset, String shape, String strides) {
    String storage = "(" + text("storage") + "ctorch\nFloatStorage\n" + text("k") + text("cuda:0");
    return "ctorch._utils\n_rebuild_tensor_v2\n("
        + storage
        + "K\6NtQK"
        + (char) offset
        + shape
        + strides
        + HOOKS
        + "tR";
  }

  private static String floats() {
    return IntStream.range(0, 6)
        .mapToObj(i -> little(Float.floatToIntBits(i), 4))
        .collect(Collectors.joining());
  }

  private static byte[] legacy(String object) {
    String magic = "\u008a\n" + little(0xa86a20f9469cfc6cL, 8) + little(0x1950, 2);
    return (Stream.of(magic, "M\u00e9\3", "}", object, "]" + text("k") + "a")
                .map(pickle -> "\u0080\2" + pickle + ".")
                .collect(Collectors.joining())
            + little(6, 8)
            + floats())
        .getBytes(StandardCharsets.ISO_8859_1);
  }

  private static byte[] zipped(byte[] pickle) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry("any/data.pkl"));
      zip.write(pickle);
      zip.putNextEntry(new ZipEntry("any/data/k"));
      zip.write(floats().getBytes(StandardCharsets.ISO_8859_1));
    }
    return bytes.toByteArray();
  }

  private static byte[] pickle(String object) {
    return ("\u0080\2" + object + ".").getBytes(StandardCharsets.ISO_8859_1);
  }

  /** A wrapped state dict, beside a call that would make a file, an object and a dict in itself. */
  private static String checkpoint(Path trace) {
    String state =
        text("turned")
            + tensor(0, tuple(3, 2), tuple(1, 3))
            + text("odd")
            + tensor(1, tuple(3), tuple(2))
            + text("one")
            + tensor(4, tuple(), tuple());
    String call = "cbuiltins\nopen\n" + text(trace.toString()) + text("w") + "\u0086R";
    String object = "cmine\nThing\n)\u0081}" + text("a") + "K\1sb";
    return "}q\0("
        + text("state_dict")
        + "}("
        + state
        + "u"
        + text("call")
        + call
        + text("object")
        + object
        + text("self")
        + "h\0u";
  }

  private Map<String, PlainArray> read(byte[] bytes) throws IOException {
    return TorchFile.read(Files.write(Files.createTempFile(dir, "", ".any"), bytes));
  }

  @Test
  void bothFormatsGiveTheirViewsAndRunNothing() throws IOException {
    Path trace = dir.resolve("ran");
    for (byte[] file : List.of(legacy(checkpoint(trace)), zipped(pickle(checkpoint(trace))))) {
      assertThat(read(file))
          .containsExactly(
              Map.entry("state_dict.turned", PlainArray.of(new float[] {0, 3, 1, 4, 2, 5}, 3, 2)),
              Map.entry("state_dict.odd", PlainArray.of(new float[] {1, 3, 5}, 3)),
              Map.entry("state_dict.one", PlainArray.of(new float[] {4})));
    }
    assertThat(trace).doesNotExist();
  }

  @Test
  void whatIsWrittenIsReadBack() throws IOException {
    Map<String, PlainArray> tensors =
        Map.of(
            "é.weight", PlainArray.of(new double[] {1, 2, 3, 4, 5, 6}, 1, 3, 2),
            "count", PlainArray.of(new long[] {7}),
            "none", PlainArray.of(new float[0], 0, 2));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    TorchWriter.write(tensors, out);
    assertThat(read(out.toByteArray())).isEqualTo(tensors);
  }

  @Test
  void claimsBeyondTheFileAreRefused() {
    Map.of(
            tensor(1, tuple(3), tuple(3)),
            "reaches beyond its storage",
            tensor(0, tuple(20_000, 20_000), tuple(0, 0)),
            "over 16 times its size",
            tensor(0, tuple(1 << 30, 1 << 30, 0), tuple(0, 0, 0)),
            "over 2 GB",
            tensor(0, tuple(1), tuple(1)).replace("Float", "ComplexFloat"),
            "ComplexFloatStorage",
            "K\1",
            "no dict of tensors")
        .forEach(
            (value, cause) ->
                assertThatThrownBy(() -> read(zipped(pickle("}" + text("w") + value + "s"))))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining(cause));
  }

  @Test
  void dictsThatShareTheirPartsCannotMakeTheWalkEndless() {
    StringBuilder doubling = new StringBuilder("}q\0");
    for (char level = 0; level < 60; level++) {
      doubling.append(
          "0}(" + text("a") + "h" + level + text("b") + "h" + level + "uq" + (char) (level + 1));
    }
    assertThatThrownBy(() -> read(zipped(pickle(doubling.toString()))))
        .hasMessageContaining("values");
  }

  /** Changes the pickle inside a sound zip too, since a checksum would stop most other changes. */
  @Property(tries = 3000, seed = "16")
  void aDamagedFileGivesTensorsOrAClearErrorInLittleMemory(
      @ForAll long seed, @ForAll @IntRange(max = 2) int form) throws IOException {
    Random random = new Random(seed);
    String object = checkpoint(Path.of("never"));
    byte[] bytes =
        switch (form) {
          case 0 -> mutated(legacy(object), random);
          case 1 -> zipped(mutated(pickle(object), random));
          default -> mutated(zipped(pickle(object)), random);
        };
    Path file = Files.write(Files.createTempFile("fuzzed", ".pt"), bytes);
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    try {
      assertThat(TorchFile.read(file)).isNotEmpty();
    } catch (InputException e) {
      assertThat(e.getMessage())
          .startsWith("Cannot read " + file + ": ")
          .doesNotContain("Exception", ": null");
    } finally {
      Files.delete(file);
    }
    // Every step of the reader allocates, so this bounds its time as well.
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 20);
  }

  private static byte[] mutated(byte[] sound, Random random) {
    byte[] bytes = sound.clone();
    for (int change = random.nextInt(3); change >= 0; change--) {
      int at = random.nextInt(bytes.length);
      int from = random.nextInt(bytes.length);
      switch (random.nextInt(8)) {
        case 0 -> bytes = Arrays.copyOf(bytes, at + 1);
        case 1, 2 ->
            System.arraycopy(
                bytes, from, bytes, at, Math.min(12, bytes.length - Math.max(at, from)));
        case 3, 4 -> bytes[at] = bytes[from];
        case 5 -> bytes[at] = (byte) (random.nextBoolean() ? 0x7F : 0xFF);
        default -> bytes[at] = (byte) random.nextInt();
      }
    }
    return bytes;
  }
}
