package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.maml4j.formats.internal.arrays.NumpyFiles.npy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.arrays.NumpyFiles;
import org.maml4j.tasksets.internal.vectors.FeatureFiles;
import org.maml4j.tasksets.internal.vectors.Features;

class FeatureFilesTest {
  private static final byte[] X = npy("<f4", false, "(3, 2)", 1, 2, 3, 4, 5, 6);
  private static final byte[] Y = npy("<i4", false, "(3, 1)", 70, -2, 70);

  private static Path simclr(Path dir) throws IOException {
    for (String split : new String[] {"train", "test"}) {
      Files.write(dir.resolve(split + "X.npy"), X);
      Files.write(dir.resolve(split + "y.npy"), Y);
    }
    return dir;
  }

  @Test
  void theSameValuesAreTheSameDataUnderAnyNames(@TempDir Path loose, @TempDir Path packed)
      throws IOException {
    Features features = FeatureFiles.read(simclr(loose));
    assertThat(features.classNames()).containsExactly("-2", "70");
    assertThat(features.train().y().toLongs()).containsExactly(1, 0, 1);
    assertThat(features.validation()).isEqualTo(features.test());

    NumpyFiles.npz(packed.resolve("all.npz"), Map.of("X_train", X, "y_train", Y));
    NumpyFiles.npz(
        packed.resolve("test.npz"),
        Map.of("features", X, "labels", Y, "names", npy("|O", false, "(1,)", 0)));
    assertThat(FeatureFiles.read(packed).fingerprint()).isEqualTo(features.fingerprint());

    Files.write(packed.resolve("val_features.npy"), npy("<f4", false, "(1, 2, 1)", 8, 9));
    Files.write(packed.resolve("val_labels.npy"), npy("|u1", false, "(1,)", 70));
    Features three = FeatureFiles.read(packed);
    assertThat(three.validation().x()).isEqualTo(PlainArray.of(new float[] {8, 9}, 1, 2));
    assertThat(three.test()).isEqualTo(features.test());
    assertThat(three.fingerprint()).isNotEqualTo(features.fingerprint());
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of("trainy", npy("<i8", false, "(2,)", -2, 70), "has 2 labels"),
        Arguments.of("testX", npy("<f4", false, "(3, 1)", 1, 2, 3), "has 1 features in a row"),
        Arguments.of("testX", npy("<f4", false, "(1, 2)", 1, Double.NaN), "NaN in row 0, column 1"),
        Arguments.of("testX", npy("<f8", false, "(1, 1)", 1 / 0.0), "Infinity in row 0"),
        Arguments.of("testX", npy("|O", false, "(1,)", 0), "pickled"),
        Arguments.of("testX", npy("<f4", false, "(3000, 2)", 1), "needs 24000 bytes"),
        Arguments.of("testX", npy("<f4", false, "(1, 1)", 1, 2), "holds more than"),
        Arguments.of("testX", npy("<f4", false, "(4294967296, 4294967296)"), "limit"),
        Arguments.of("testX", npy("<f4", false, "(0, 2)"), "at least one"),
        Arguments.of("testX", Y, "must be floats"),
        Arguments.of("testy", X, "argmax"),
        Arguments.of("testy", npy("<f4", false, "(3,)", 70, 0.5, 70), "0.5 in row 1"),
        Arguments.of("testy", npy("<i8", false, "(3,)", 70, 5, 70), "label 5 in row 1"),
        Arguments.of("trainy", npy("<i8", false, "(3,)", 1, 1, 1), "fewer than two"),
        Arguments.of("x_test", X, "Move one away"),
        Arguments.of("val_x", X, "no validation labels"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultIsRefusedByName(String name, byte[] content, String cause, @TempDir Path dir)
      throws IOException {
    Files.write(simclr(dir).resolve(name + ".npy"), content);
    assertThatThrownBy(() -> FeatureFiles.read(dir))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(name + ".npy", cause);
  }

  @Test
  void unknownNamesAreListedWithThoseLookedFor(@TempDir Path dir) throws IOException {
    NumpyFiles.npz(dir.resolve("mine.npz"), Map.of("arr_0", X, "arr_1", Y));
    assertThatThrownBy(() -> FeatureFiles.read(dir))
        .hasMessageContainingAll("no training features", "trainX.npy", "\"arr_1\" in", "mine.npz");
  }
}
