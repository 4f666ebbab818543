package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.types.DataType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.maml4j.InputException;
import org.maml4j.Task;

class GeneratedDataTest {
  private static final Tasksets GLYPHS = Tasksets.glyphs().shots(1).open();

  /** Stored runs rely on these values, on every platform. */
  @Test
  void glyphsAndTheirTasksNeverChange() {
    assertThat(GLYPHS.fingerprint())
        .isEqualTo("8b8e4444ad542283d0e1f3e4add50c763dfa20060552e277b649f8cb38842978");
    assertThat(GLYPHS.train().task(0).classes()).containsExactly(1034, 492, 521, 1025, 1015);
  }

  @Test
  void uprightTasksHaveTheStoredImagesInEverySplit() {
    Tasksets upright = Tasksets.glyphs().shots(19).queries(1).upright(true).open();
    for (Split split : Split.values()) {
      Map<Integer, Set<ByteBuffer>> seen = new HashMap<>();
      for (int number = 0; number < 60; number++) {
        Task task = upright.split(split).task(number);
        List<ByteBuffer> queries = PlainImages.of(task.queryX());
        List<ByteBuffer> support = PlainImages.of(task.supportX());
        for (int way = 0; way < 5; way++) {
          Set<ByteBuffer> own =
              seen.computeIfAbsent(task.classes().get(way), unused -> new HashSet<>());
          own.addAll(support.subList(19 * way, 19 * way + 19));
          own.add(queries.get(way));
        }
      }
      // Some classes came again, and a turn would have given them 20 more images.
      assertThat(seen.values()).hasSizeLessThan(290).allMatch(images -> images.size() == 20);
    }
  }

  @Test
  void glyphsHaveOmniglotsShape() {
    assertThat(GLYPHS.inputShape().getShape()).containsExactly(1, 28, 28);
    assertThat(GLYPHS.outputs()).isEqualTo(5);
    assertThat(GLYPHS.classNames()).hasSize(1623).isSorted().doesNotHaveDuplicates();
    assertThat(Stream.of(Split.values()).map(split -> GLYPHS.split(split).classes().size()))
        .containsExactly(1100, 100, 423);
  }

  @Test
  void rawPixelsTellGlyphsApartBetterThanChanceButPoorly() {
    assertThat(PlainImages.nearestNeighbourAccuracy(GLYPHS.train(), 400)).isBetween(0.35, 0.55);
  }

  @Test
  void twoHundredWaysTrainButCannotValidate() {
    Tasksets tasks = Tasksets.glyphs().ways(200).shots(10).imageSize(16).channels(3).open();
    Task task = tasks.train().task(0);
    assertThat(task.supportX().shape().getShape()).containsExactly(2000, 3, 16, 16);
    Set<ByteBuffer> different = new HashSet<>(PlainImages.of(task.supportX()));
    different.addAll(PlainImages.of(task.queryX()));
    assertThat(different.size()).isEqualTo(4000);
    assertThatThrownBy(tasks::validation)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("validation split of glyphs has 100 classes, but 200 ways");
  }

  @Test
  void supportAndQueryLieOnOneWaveInThePapersRanges() {
    Tasksets tasks = Tasksets.sinusoid().ways(0).shots(10).queries(7).open();
    DoubleSummaryStatistics amplitudes = new DoubleSummaryStatistics();
    DoubleSummaryStatistics phases = new DoubleSummaryStatistics();
    DoubleSummaryStatistics inputs = new DoubleSummaryStatistics();
    for (Task task : tasks.train().batch(0, 500)) {
      double[] wave = fit(task.supportX().toDoubles(), task.supportY().toDoubles());
      amplitudes.accept(wave[0]);
      phases.accept(wave[1]);
      double[] x = task.queryX().toDoubles();
      Arrays.stream(x).forEach(inputs);
      double[] expected = Arrays.stream(x).map(at -> wave[0] * Math.sin(at - wave[1])).toArray();
      assertThat(task.queryY().toDoubles()).containsExactly(expected, within(1e-5));
    }
    assertFills(amplitudes, 0.1, 5);
    assertFills(phases, 0, Math.PI);
    assertFills(inputs, -5, 5);
  }

  @Test
  void theSinusoidHasOneInputOneOutputAndNoClasses() {
    Tasksets tasks = Tasksets.sinusoid().shots(10).open();
    Task task = tasks.test().task(0);
    assertThat(List.of(task.supportX(), task.supportY(), task.queryX(), task.queryY()))
        .allSatisfy(array -> assertThat(array.shape().getShape()).containsExactly(10, 1))
        .allSatisfy(array -> assertThat(array.type()).isEqualTo(DataType.FLOAT32));
    assertThat(tasks.outputs()).isEqualTo(1);
    assertThat(tasks.classNames()).isEmpty();
    assertThat(task.supportY()).isNotEqualTo(tasks.validation().task(0).supportY());
  }

  private static void assertFills(DoubleSummaryStatistics values, double low, double high) {
    assertThat(values.getMin()).isBetween(low, low + 0.1);
    assertThat(values.getMax()).isBetween(high - 0.1, high);
  }

  /** Returns amplitude and phase, by least squares on y = a sin x + b cos x. */
  private static double[] fit(double[] x, double[] y) {
    double[] sin = Arrays.stream(x).map(Math::sin).toArray();
    double[] cos = Arrays.stream(x).map(Math::cos).toArray();
    double determinant = dot(sin, sin) * dot(cos, cos) - dot(sin, cos) * dot(sin, cos);
    double a = (dot(y, sin) * dot(cos, cos) - dot(y, cos) * dot(sin, cos)) / determinant;
    double b = (dot(y, cos) * dot(sin, sin) - dot(y, sin) * dot(sin, cos)) / determinant;
    return new double[] {Math.hypot(a, b), Math.atan2(-b, a)};
  }

  private static double dot(double[] a, double[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
  }
}
