package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageIndex;
import org.maml4j.tasksets.internal.images.ImageSource;
import org.maml4j.tasksets.internal.images.ImageStore;
import org.maml4j.tasksets.internal.images.QuarterTurns;
import org.maml4j.tasksets.internal.sampling.ImageDataSet;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Samples from images of noise, each of which can be traced to its class, number and turn. */
class SamplerTest {
  private static final ClassSplit.Sizes SIZES = new ClassSplit.Sizes(70, 12, 18);
  private static final ImageFormat FORMAT = new ImageFormat(3, 9);
  private static final int IMAGES = 8;
  private static final ImageStore STORE = store();
  private static final Map<ByteBuffer, Origin> ORIGINS = origins();

  private record Origin(int imageClass, int image, int turns) {}

  private static byte[] noise(int number) {
    byte[] image = new byte[FORMAT.bytes()];
    new Random(number).nextBytes(image);
    return image;
  }

  private static ImageStore store() {
    List<ImageIndex.ImageClass> classes =
        IntStream.range(0, SIZES.total())
            .mapToObj(i -> new ImageIndex.ImageClass("c" + i, IMAGES))
            .toList();
    // Made here, because other threads cannot call into a class that is still initialising.
    List<Picture> images =
        IntStream.range(0, SIZES.total() * IMAGES)
            .mapToObj(i -> new Picture(noise(i), i, false))
            .toList();
    return ImageStore.inMemory(
        new ImageSource("", new ImageIndex(FORMAT, classes), images::get), Progress.SILENT);
  }

  private static Map<ByteBuffer, Origin> origins() {
    Map<ByteBuffer, Origin> origins = new HashMap<>();
    for (int i = 0; i < SIZES.total() * IMAGES; i++) {
      for (int turns = 0; turns < 4; turns++) {
        origins.put(
            ByteBuffer.wrap(PlainImages.turned(noise(i), FORMAT.size(), turns)),
            new Origin(i / IMAGES, i % IMAGES, turns));
      }
    }
    return origins;
  }

  private static Tasksets.Builder builder() {
    return new Tasksets.Builder(
            (loading, sampling) ->
                ImageDataSet.checked(
                    "noise",
                    STORE,
                    ClassSplit.shuffled(SIZES, sampling.splitSeed()),
                    sampling,
                    loading.withTurns(),
                    split -> true))
        .shots(2);
  }

  private static List<Origin> traced(PlainArray images) {
    return PlainImages.of(images).stream().map(ORIGINS::get).toList();
  }

  private static void assertWellFormed(Task task, int ways, int shots, int queries) {
    assertThat(task.classes()).hasSize(ways).doesNotHaveDuplicates();
    assertThat(task.supportX().shape().getShape()).containsExactly(ways * shots, 3, 9, 9);
    assertThat(task.queryX().shape().getShape()).containsExactly(ways * queries, 3, 9, 9);
    for (int label = 0; label < ways; label++) {
      List<Origin> support = labelled(label, task.supportX(), task.supportY());
      List<Origin> query = labelled(label, task.queryX(), task.queryY());
      assertThat(support).hasSize(shots);
      assertThat(query).hasSize(queries);
      List<Origin> both = Stream.concat(support.stream(), query.stream()).toList();
      assertThat(both).extracting(Origin::imageClass).containsOnly(task.classes().get(label));
      assertThat(both).extracting(Origin::turns).containsOnly(both.get(0).turns());
      assertThat(both).extracting(Origin::image).doesNotHaveDuplicates();
    }
  }

  private static List<Origin> labelled(int label, PlainArray x, PlainArray y) {
    List<Origin> origins = traced(x);
    long[] labels = y.toLongs();
    return IntStream.range(0, labels.length)
        .filter(i -> labels[i] == label)
        .mapToObj(origins::get)
        .toList();
  }

  @Property(tries = 200, seed = "1", edgeCases = EdgeCasesMode.NONE)
  void aLabelIsOneClassInOneTurnAndNoImageRepeats(
      @ForAll long seed,
      @ForAll Split split,
      @ForAll @LongRange(min = 0) long number,
      @ForAll @IntRange(min = 2, max = 12) int ways,
      @ForAll @IntRange(min = 1, max = 4) int shots,
      @ForAll @IntRange(min = 1, max = 4) int queries) {
    Tasksets tasks = builder().seed(seed).ways(ways).shots(shots).queries(queries).open();
    assertWellFormed(tasks.split(split).task(number), ways, shots, queries);
  }

  @Property(tries = 15, seed = "2")
  void sampledTasksOfDifferentSplitsShareNoClass(@ForAll long seed, @ForAll long splitSeed) {
    Tasksets tasks = builder().seed(seed).splitSeed(splitSeed).ways(12).shots(1).open();
    List<Integer> all = new ArrayList<>();
    for (Split split : Split.values()) {
      Set<Integer> seen = new TreeSet<>();
      for (Task task : tasks.split(split).batch(0, 80)) {
        traced(task.queryX()).forEach(origin -> seen.add(origin.imageClass()));
      }
      assertThat(seen).containsExactlyElementsOf(tasks.split(split).classes());
      all.addAll(seen);
    }
    assertThat(all).hasSize(100).doesNotHaveDuplicates();
  }

  @Property(tries = 200, seed = "3")
  void quickTurnsEqualPlainOnes(
      @ForAll @IntRange(min = 1, max = 90) int size, @ForAll @IntRange(max = 3) int turns) {
    byte[] source = new byte[size * size + 3];
    new Random(size).nextBytes(source);
    byte[] expected = new byte[size * size + 10];
    byte[] plain = PlainImages.turned(Arrays.copyOfRange(source, 3, source.length), size, turns);
    System.arraycopy(plain, 0, expected, 5, plain.length);
    byte[] target = new byte[expected.length];
    QuarterTurns.copy(turns, size, source, 3, target, 5);
    assertThat(target).isEqualTo(expected);
  }

  @Test
  void sixtyWaysWork() {
    assertWellFormed(builder().ways(60).shots(5).queries(3).open().train().task(0), 60, 5, 3);
  }

  @Test
  void turnsLabelsAndImagesAreEvenlySpread() {
    int[] turnPairs = new int[16];
    int[] firstImages = new int[IMAGES];
    int rising = 0;
    for (Task task : builder().ways(2).shots(1).open().train().batch(0, 3200)) {
      List<Origin> support = traced(task.supportX());
      turnPairs[4 * support.get(0).turns() + support.get(1).turns()]++;
      firstImages[support.get(0).image()]++;
      rising += task.classes().get(0) < task.classes().get(1) ? 1 : 0;
    }
    // Four standard deviations of each binomial count.
    assertThat(Arrays.stream(turnPairs)).allSatisfy(n -> assertThat(n).isBetween(145, 255));
    assertThat(Arrays.stream(firstImages)).allSatisfy(n -> assertThat(n).isBetween(325, 475));
    assertThat(rising).isBetween(1487, 1713);
  }

  @Test
  void aTaskDependsOnItsNumberAndNotOnOrderOrThread() {
    Taskset tasks = builder().open().train();
    List<PlainArray> parallel =
        IntStream.range(64, 96).parallel().mapToObj(i -> tasks.task(i).queryX()).toList();
    assertThat(builder().open().train().batch(2, 32))
        .extracting(Task::queryX)
        .isEqualTo(parallel)
        .doesNotHaveDuplicates();
  }

  @Test
  void theSeedChangesOnlyTrainingTasksAndTheSplitSeedTheClasses() {
    Tasksets one = builder().seed(1).open();
    Tasksets two = builder().seed(2).open();
    assertThat(one.train().task(0).queryX()).isNotEqualTo(two.train().task(0).queryX());
    assertThat(one.train().classes()).isEqualTo(two.train().classes());
    assertThat(one.validation().task(0).queryX()).isEqualTo(two.validation().task(0).queryX());
    assertThat(one.test().task(0).queryX()).isEqualTo(two.test().task(0).queryX());
    assertThat(builder().splitSeed(1).open().test().classes()).isNotEqualTo(one.test().classes());
  }

  @Test
  void aPoolLimitsTrainingTasksOnly() {
    Tasksets pooled = builder().numTasks(7).open();
    assertThat(pooled.train().batch(0, 200).stream().map(Task::queryX).distinct()).hasSize(7);
    assertThat(pooled.test().batch(0, 200)).extracting(Task::queryX).doesNotHaveDuplicates();
  }

  @Test
  void testShotsAndQueriesHoldForValidationAndTest() {
    Tasksets tasks = builder().queries(3).testShots(1).open();
    assertWellFormed(tasks.train().task(0), 5, 2, 3);
    assertWellFormed(tasks.validation().task(0), 5, 1, 3);
    assertWellFormed(builder().testQueries(6).open().test().task(0), 5, 2, 6);
  }

  @Test
  void tooFewImagesAreRefusedOnOpening() {
    assertThatThrownBy(() -> builder().shots(5).open())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("has 8 images, but 5 shots and 5 queries need 10. Lower --shots");
    assertThatThrownBy(() -> builder().testQueries(7).open())
        .hasMessageContaining("--test-queries");
  }

  @Test
  void closedTasksetsGiveNoMoreSplits() {
    Tasksets tasks = builder().open();
    tasks.close();
    assertThatThrownBy(tasks::train).isInstanceOf(IllegalStateException.class);
    assertThat(tasks.name()).isEqualTo("noise");
  }
}
