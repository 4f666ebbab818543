package org.maml4j.formats.internal.arrays;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.maml4j.formats.internal.arrays.NumpyFiles.npy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

class NpyTest {
  private static final byte[] X = npy("<f4", false, "(3, 2)", 1, 2, 3, 4, 5, 6);

  private static PlainArray read(byte[] file) throws IOException {
    return Npy.read("a.npy", new ByteArrayInputStream(file));
  }

  @Property(tries = 60, seed = "1")
  void anyByteOrderAndLayoutGivesTheSameRows(
      @ForAll boolean big,
      @ForAll boolean fortran,
      @ForAll @IntRange(max = 5) int type,
      @ForAll @IntRange(min = 1, max = 4) int rows,
      @ForAll @IntRange(min = 1, max = 4) int columns,
      @ForAll long seed)
      throws IOException {
    double[] values = new Random(seed).ints(rows * columns, -128, 128).asDoubleStream().toArray();
    double[] stored = new double[values.length];
    Arrays.setAll(stored, i -> values[fortran ? i % rows * columns + i / rows : i]);
    String descr = (big ? ">" : "<") + new String[] {"f4", "f8", "i1", "i2", "i4", "i8"}[type];
    PlainArray array = read(npy(descr, fortran, "(" + rows + ", " + columns + ")", stored));
    assertThat(array.shape().getShape()).containsExactly(rows, columns);
    assertThat(array.toDoubles()).containsExactly(values);
  }

  @Property(tries = 300, seed = "2")
  void aDamagedFileIsReadOrRefusedByName(@ForAll @IntRange(max = 90) int place, @ForAll byte value)
      throws IOException {
    byte[] file = X.clone();
    file[place % file.length] = value;
    assertThatThrownBy(() -> read(Arrays.copyOf(X, place % X.length)))
        .hasMessageContaining("a.npy");
    try {
      assertThat(read(file).shape().size()).isEqualTo(6);
    } catch (InputException refusal) {
      assertThat(refusal).hasMessageContaining("a.npy");
    }
  }

  @ParameterizedTest
  @CsvSource({
    ">f2, 0xC100, -2.5",
    "<V2, 0xC020, -2.5",
    "<u2, 0xFFFF, 65535",
    ">u4, 0xFFFFFFFF, 4294967295"
  })
  void halvesAndUnsignedIntegersAreWidened(String descr, long bits, double value)
      throws IOException {
    assertThat(read(npy(descr, false, "(1,)", (double) bits)).toDoubles()).containsExactly(value);
  }
}
