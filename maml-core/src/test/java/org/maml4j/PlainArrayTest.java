package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

class PlainArrayTest {
  @Test
  void rowsAreJoinedAndPicked() {
    PlainArray both =
        PlainArray.of(new long[] {1, 2, 3, 4}, 2, 2).concat(PlainArray.of(new long[] {5, 6}, 1, 2));
    PlainArray pixel = PlainArray.wrap(new byte[] {51}, DataType.UINT8, 1);

    assertThat(both.rows(2, 0, 2)).isEqualTo(PlainArray.of(new long[] {5, 6, 1, 2, 5, 6}, 3, 2));
    assertThat(pixel.concat(PlainArray.filled(7, new Shape(2))))
        .isEqualTo(PlainArray.of(new double[] {0.2, 7, 7}, 3));
    assertThatThrownBy(() -> both.concat(pixel))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("(3, 2) and (1) cannot be joined");
    assertThatThrownBy(() -> both.rows(0, 3))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("lacks some of the rows [0, 3]");
  }

  @Test
  void unsignedBytesArePixelsBetweenZeroAndOne() {
    PlainArray pixels = PlainArray.wrap(new byte[] {0, 51, (byte) 255}, DataType.UINT8, 3);

    assertThat(pixels.toDoubles()).containsExactly(0, 0.2, 1);
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      assertThat(Tensors.upload(manager, pixels, DataType.FLOAT32).toFloatArray())
          .containsExactly(0, 0.2f, 1);
    }
  }

  @Test
  void bytesAreLittleEndianAndReadOnly() {
    PlainArray one = PlainArray.of(new float[] {1}, 1);

    assertThat(one)
        .isEqualTo(PlainArray.wrap(new byte[] {0, 0, (byte) 0x80, 0x3f}, DataType.FLOAT32, 1));
    assertThat(one.bytes().getFloat()).isEqualTo(1);
    assertThat(one.bytes().isReadOnly()).isTrue();
  }

  @Test
  void laterChangesToTheSourceDoNotReachTheArray() {
    long[] values = {4, -5};
    long[] shape = {2};
    PlainArray array = PlainArray.of(values, shape);
    values[0] = 0;
    shape[0] = 9;

    assertThat(array.toLongs()).containsExactly(4, -5);
    assertThat(array.shape()).isEqualTo(new Shape(2));
  }

  @Test
  void equalityNeedsTheSameTypeShapeAndBits() {
    assertThat(PlainArray.of(new double[2], 2))
        .isEqualTo(PlainArray.of(new double[2], 2))
        .hasSameHashCodeAs(PlainArray.of(new double[2], 2))
        .isNotEqualTo(PlainArray.of(new long[2], 2))
        .isNotEqualTo(PlainArray.of(new double[2], 1, 2))
        .isNotEqualTo(PlainArray.of(new double[] {0, -0.0}, 2));
  }

  @Property(tries = 50, seed = "1")
  void aRoundTripThroughTheEngineChangesNoBit(@ForAll @Size(max = 20) double[] values) {
    PlainArray array = PlainArray.of(values, values.length, 1);
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      assertThat(PlainArray.of(Tensors.upload(manager, array, DataType.FLOAT64))).isEqualTo(array);
    }
  }

  @Test
  void aTransposedTensorIsCopiedInRowMajorOrder() {
    try (NDManager manager = Torch.newManager(Device.cpu())) {
      NDArray transposed = manager.create(new float[][] {{1, 2, 3}, {4, 5, 6}}).transpose();

      assertThat(PlainArray.of(transposed))
          .isEqualTo(PlainArray.of(new float[] {1, 4, 2, 5, 3, 6}, 3, 2));
    }
  }

  @Test
  void aShapeOrTypeThatDoesNotFitIsRefused() {
    assertThatThrownBy(() -> PlainArray.of(new float[5], 2, 3))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("needs 6 values, but 5");
    assertThatThrownBy(() -> PlainArray.of(new float[6], -2, -3))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> PlainArray.wrap(new byte[2], DataType.FLOAT16, 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("float16");
  }
}
