package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.maml4j.tasksets.TableFixture.result;
import static org.maml4j.tasksets.TableFixture.rows;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.arrays.Safetensors;
import org.maml4j.tasksets.internal.rows.InputEncodings;
import org.maml4j.tasksets.internal.tables.InputEncoding;

class VectorsTest {
  private static final PlainArray X =
      PlainArray.of(IntStream.range(0, 24).asDoubleStream().toArray(), 12, 2);
  private static final PlainArray Y =
      PlainArray.of(new long[] {0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5}, 12);
  private static final int[] FIRST = {0, 1, 2, 3, 4, 5};
  private static final int[] SECOND = {6, 7, 8, 9, 10, 11};

  @TempDir Path folder;
  private TableFixture files;

  @BeforeEach
  void start() {
    files = new TableFixture(folder);
  }

  private Path tensors(Map<String, PlainArray> arrays, Map<String, String> metadata)
      throws IOException {
    Path file = folder.resolve("all.safetensors");
    try (OutputStream out = Files.newOutputStream(file)) {
      new Safetensors(arrays, metadata).writeTo(out);
    }
    return file;
  }

  private Path npy(String name, String type, String shape, ByteBuffer values) {
    String header =
        "{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n".formatted(type, shape);
    byte[] start =
        ("\u0093NUMPY\1\0" + (char) header.length() + "\0" + header)
            .getBytes(StandardCharsets.ISO_8859_1);
    return files.write(
        name,
        ByteBuffer.allocate(start.length + values.remaining()).put(start).put(values).array());
  }

  private Tasksets open(Path place) {
    return files.small(Tasksets.vectors(place)).open();
  }

  @Test
  void everyFormOfTheSameValuesGivesOneResult() throws IOException {
    List<Object> plain =
        result(
            open(
                tensors(
                    Map.of("embeddings", PlainArray.of(X.toFloats(), 12, 2), "labels", Y),
                    Map.of())));
    Path x = npy("pair/X.npy", "<f8", "(12, 2)", X.bytes());
    npy(
        "pair/y.npy",
        "<U2",
        "(12,)",
        Charset.forName("UTF-32LE").encode("012345012345".replaceAll(".", "$0\0")));
    assertThat(result(open(x))).isEqualTo(plain);
    assertThat(result(open(folder.resolve("pair")))).isEqualTo(plain);
  }

  @Test
  void extractsPartsArePooledAndNamedButOtherSplitsMustShareNoClass() throws IOException {
    Map<String, PlainArray> arrays =
        Map.of(
            "train_x",
            X.rows(FIRST),
            "train_y",
            Y.rows(FIRST),
            "test_x",
            X.rows(SECOND),
            "test_y",
            Y.rows(SECOND));
    Tasksets data =
        open(
            tensors(
                arrays, Map.of("run", "1f", "classes", "[\"f\",\"e\",\"d\",\"c\",\"b\",\"a\"]")));
    assertThat(data.classNames()).containsExactly("a", "b", "c", "d", "e", "f");
    assertThat(rows(data).example(0, 0).number()).isEqualTo(5);
    assertThatThrownBy(() -> open(tensors(arrays, Map.of()))).hasMessageContaining("two splits");
  }

  @Test
  void vectorsAreCentredAndScaledByTheTrainingSplit() throws IOException {
    PlainArray train = PlainArray.of(new float[] {1, 8, 5, 8, 1, 12, 5, 12}, 4, 2);
    Path file =
        tensors(
            Map.of(
                "train_x",
                train,
                "train_y",
                Y.rows(0, 0, 1, 1),
                "test_x",
                X.rows(0, 1, 2, 3),
                "test_y",
                Y.rows(2, 2, 3, 3)),
            Map.of());
    InputEncoding encoding = InputEncodings.fromJson(open(file).description().encoding());
    Path query = npy("query.npy", "<f8", "(1, 2)", PlainArray.of(new double[] {7, 9}, 2).bytes());
    assertThat(encoding.read(query, false, warning -> {}).inputs().toFloats())
        .containsExactly(2, -0.5f);
    assertThatThrownBy(() -> encoding.read(query, true, warning -> {}))
        .hasMessageContaining("named as its labels");
    Path wide = npy("wide.npy", "<f8", "(8, 3)", X.bytes());
    assertThatThrownBy(() -> encoding.read(wide, false, warning -> {}))
        .hasMessageContaining("has 3 features");
  }

  @Test
  void labelsMustMatchTheRows() {
    assertThatThrownBy(() -> open(tensors(Map.of("x", X, "y", Y.rows(FIRST)), Map.of())))
        .hasMessageContainingAll("12 examples", "6 labels");
    assertThatThrownBy(() -> open(tensors(Map.of("x", X, "ids", Y), Map.of())))
        .hasMessageContainingAll("no labels", "\"ids\"");
  }
}
