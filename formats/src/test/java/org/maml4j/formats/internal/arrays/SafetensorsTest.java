package org.maml4j.formats.internal.arrays;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

class SafetensorsTest {
  private static Safetensors read(byte[] bytes) throws IOException {
    Path file = Files.write(Files.createTempFile("maml4j", ".safetensors"), bytes);
    try {
      return Safetensors.read(file);
    } finally {
      Files.delete(file);
    }
  }

  private static byte[] file(String header, String hex) {
    byte[] text = header.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    byte[] data = HexFormat.of().parseHex(hex);
    ByteBuffer bytes = ByteBuffer.allocate(8 + text.length + data.length);
    return bytes.order(ByteOrder.LITTLE_ENDIAN).putLong(text.length).put(text).put(data).array();
  }

  private static Safetensors anyContent(Random random) {
    List<DataType> types =
        List.of(DataType.UINT8, DataType.INT64, DataType.FLOAT32, DataType.FLOAT64);
    Map<String, PlainArray> tensors = new LinkedHashMap<>();
    for (int i = random.nextInt(5); i > 0; i--) {
      DataType type = types.get(random.nextInt(types.size()));
      long[] shape = random.longs(random.nextInt(4), 0, 4).toArray();
      byte[] bytes = new byte[(int) new Shape(shape).size() * type.getNumOfBytes()];
      random.nextBytes(bytes);
      tensors.put("é\"" + i, PlainArray.wrap(bytes, type, shape));
    }
    return new Safetensors(tensors, Map.of("note", "ü\n" + random.nextInt()));
  }

  private static byte[] bytes(Safetensors content) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    content.writeTo(out);
    return out.toByteArray();
  }

  @Property(tries = 200, seed = "1")
  void wholeFilesComeBackInOrderAndOtherLengthsAreRefused(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Safetensors content = anyContent(random);
    byte[] bytes = bytes(content);
    assertThat(read(bytes)).isEqualTo(content);
    assertThat(read(bytes).tensors()).containsExactlyEntriesOf(content.tensors());
    for (int length : new int[] {random.nextInt(bytes.length), bytes.length + 1}) {
      assertThatThrownBy(() -> read(Arrays.copyOf(bytes, length)))
          .isInstanceOf(InputException.class);
    }
  }

  @Property(tries = 500, seed = "2")
  void changedByteGivesAsManyTensorsOrAnInputError(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Safetensors content = anyContent(random);
    byte[] bytes = bytes(content);
    bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
    try {
      assertThat(read(bytes).tensors()).hasSameSizeAs(content.tensors());
    } catch (InputException e) {
      assertThat(e).hasMessageContaining(".safetensors");
    }
  }

  @Test
  void halvesAreWidenedExactly() throws IOException {
    String header =
        "{'b':{'dtype':'BF16','shape':[2],'data_offsets':[10,14]},"
            + "'h':{'dtype':'F16','shape':[5],'data_offsets':[0,10]}}";
    Map<String, PlainArray> read = read(file(header, "003c00c0ff7b010000fc803f49c0")).tensors();
    assertThat(read.get("h").toFloats())
        .containsExactly(1, -2, 65504, 0x1p-24f, Float.NEGATIVE_INFINITY);
    assertThat(read.get("b").toFloats()).containsExactly(1, -3.140625f);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [] | not a JSON object
          {'a':{'dtype':'F8_E5M2','shape':[2],'data_offsets':[0,2]}} | has the type
          {'a':{'dtype':'U8','shape':[-2,-1],'data_offsets':[0,2]}} | no valid shape
          {'a':{'dtype':'U8','shape':[4294967296,4294967296],'data_offsets':[0,0]}} | do not fit
          {'a':{'dtype':'U8','shape':[1],'data_offsets':[1,2]}} | gap
          {'a':{},'a':{}} | Duplicate
          """)
  void faultsInTheHeaderAreNamed(String header, String message) {
    assertThatThrownBy(() -> read(file(header, "0000")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }
}
