package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.tasksets.internal.examples.ClassExamples;
import org.maml4j.tasksets.internal.images.OneSplit;
import org.maml4j.tasksets.internal.sampling.ClassDataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Samples rows that hold their own class and number. */
class UnevenTest {
  private static final Uneven META_DATASET = Uneven.NONE.waysFrom(5).metaDataset();

  private record Rows(List<Entry> classes) implements ClassExamples {
    @Override
    public Shape shape() {
      return new Shape(2);
    }

    @Override
    public String fingerprint() {
      return "0";
    }

    @Override
    public String noun() {
      return "rows";
    }

    @Override
    public long bytes() {
      return 16;
    }

    @Override
    public LongStream hashes(int exampleClass) {
      return LongStream.empty();
    }

    @Override
    public PlainArray inputs(List<Pick> picks, Split split, UniformRandomProvider random) {
      long[] values =
          picks.stream()
              .flatMapToInt(
                  pick ->
                      Arrays.stream(pick.examples())
                          .flatMap(i -> IntStream.of(pick.exampleClass(), i)))
              .asLongStream()
              .toArray();
      return PlainArray.of(values, values.length / 2, 2);
    }
  }

  /** Every split has all classes. */
  private static ClassDataSet data(
      List<Integer> sizes, IntFunction<@Nullable String> parent, Sampling sampling) {
    List<Integer> all = IntStream.range(0, sizes.size()).boxed().toList();
    Rows rows =
        new Rows(
            all.stream()
                .map(i -> new ClassExamples.Entry("c" + i, sizes.get(i), parent.apply(i)))
                .toList());
    return new ClassDataSet("rows", rows, new ClassSplit(all, all, all), sampling)
        .checked(split -> true);
  }

  private static Tasksets.Builder rows(List<Integer> sizes) {
    return new Tasksets.Builder((loading, sampling) -> data(sizes, i -> null, sampling));
  }

  private static Tasksets.Builder rows(int classes, int size) {
    return rows(Collections.nCopies(classes, size));
  }

  /** Parents of 2, 4 and 9 classes. */
  private static String parent(int index) {
    return index < 2 ? "a" : index < 6 ? "b" : "c";
  }

  private static Tasksets.Builder families() {
    return new Tasksets.Builder(
        (loading, sampling) -> data(Collections.nCopies(15, 10), UnevenTest::parent, sampling));
  }

  private static int[] counts(Task task, PlainArray labels) {
    int[] counts = new int[task.classes().size()];
    Arrays.stream(labels.toLongs()).forEach(label -> counts[(int) label]++);
    return counts;
  }

  private static int[] shots(Task task) {
    return counts(task, task.supportY());
  }

  private static int[] queries(Task task) {
    return counts(task, task.queryY());
  }

  private static void assertWellFormed(Task task) {
    long[] rows = task.supportX().concat(task.queryX()).toLongs();
    long[] labels = task.supportY().concat(task.queryY()).toLongs();
    assertThat(task.classes()).hasSize(task.ways()).doesNotHaveDuplicates();
    assertThat(IntStream.range(0, labels.length).mapToLong(i -> rows[2 * i]).toArray())
        .isEqualTo(Arrays.stream(labels).map(label -> task.classes().get((int) label)).toArray());
    assertThat(
            IntStream.range(0, labels.length)
                .mapToObj(i -> List.of(rows[2 * i], rows[2 * i + 1]))
                .distinct()
                .count())
        .isEqualTo(labels.length);
  }

  /** Allows four standard deviations of each binomial count. */
  private static void assertUniform(IntStream draws, int least, int most) {
    int[] counts = new int[most - least + 1];
    draws.forEach(draw -> counts[draw - least]++);
    double mean = Arrays.stream(counts).average().orElseThrow();
    double deviation = Math.sqrt(mean * (1 - 1.0 / counts.length));
    assertThat(Arrays.stream(counts))
        .allSatisfy(count -> assertThat((double) count).isCloseTo(mean, within(4 * deviation)));
  }

  @Property(tries = 100, seed = "1")
  void waysAndShotsKeepToTheirRangesAndDependOnTheNumberAlone(
      @ForAll long seed,
      @ForAll Split split,
      @ForAll @IntRange(min = 2, max = 6) int ways,
      @ForAll @IntRange(min = 1, max = 4) int shots,
      @ForAll @IntRange(max = 5) int more) {
    Tasksets.Builder builder =
        rows(11, 12)
            .seed(seed)
            .ways(ways + more)
            .shots(shots + more)
            .queries(3)
            .uneven(Uneven.NONE.waysFrom(ways).shotsFrom(shots));
    Task task = builder.open().split(split).batch(0, 4).get(3);
    assertWellFormed(task);
    assertThat(task.ways()).isBetween(ways, ways + more);
    assertThat(Arrays.stream(shots(task))).allMatch(k -> k >= shots && k <= shots + more);
    assertThat(queries(task)).containsOnly(3);
    assertThat(builder.open().split(split).task(3).queryX()).isEqualTo(task.queryX());
  }

  @Test
  void waysAreUniformAndEachClassDrawsItsOwnShots() {
    Tasksets tasksets =
        rows(9, 5).ways(6).shots(3).queries(1).uneven(Uneven.NONE.waysFrom(2).shotsFrom(1)).open();
    List<Task> tasks = tasksets.train().batch(0, 2000);
    assertUniform(tasks.stream().mapToInt(Task::ways), 2, 6);
    assertUniform(tasks.stream().map(UnevenTest::shots).mapToInt(k -> 3 * (k[0] - 1) + k[1]), 1, 9);
    assertThat(tasksets.outputs()).isEqualTo(6);
  }

  @Test
  void trainingAndTestingHaveRangesOfTheirOwn() {
    Uneven uneven = Uneven.NONE.trainWaysFrom(7).testShotsFrom(1);
    Tasksets tasks = rows(9, 8).ways(3).trainWays(8).shots(2).uneven(uneven).open();
    assertThat(tasks.train().batch(0, 30)).extracting(Task::ways).containsOnly(7, 8);
    assertThat(tasks.train().batch(0, 30)).extracting(task -> shots(task)[0]).containsOnly(2);
    assertThat(tasks.test().batch(0, 30)).extracting(Task::ways).containsOnly(3);
    assertThat(tasks.test().batch(0, 30)).extracting(task -> shots(task)[0]).containsOnly(1, 2);
  }

  @Test
  void aRangeOfOneNumberGivesTheBalancedTasks() {
    assertThat(
            rows(9, 12)
                .uneven(Uneven.NONE.waysFrom(5).shotsFrom(5))
                .open()
                .train()
                .task(4)
                .queryX())
        .isEqualTo(rows(9, 12).open().train().task(4).queryX());
  }

  @Property(tries = 150, seed = "2")
  void metaDatasetKeepsToItsBounds(
      @ForAll long seed,
      @ForAll @Size(min = 5, max = 70) List<@IntRange(min = 2, max = 400) Integer> sizes) {
    Task task = rows(sizes).seed(seed).ways(50).uneven(META_DATASET).open().train().task(0);
    int ways = task.ways();
    int[] m = task.classes().stream().mapToInt(sizes::get).toArray();
    int q = Math.min(10, Arrays.stream(m).min().orElseThrow() / 2);
    int support = Math.min(500, Arrays.stream(m).map(size -> Math.min(100, size - q)).sum());
    int[] shots = shots(task);
    assertWellFormed(task);
    assertThat(ways).isBetween(5, Math.min(50, sizes.size()));
    assertThat(queries(task)).containsOnly(q);
    assertThat(Arrays.stream(shots).sum()).isLessThanOrEqualTo(support);
    for (int k = 0; k < ways; k++) {
      // A share is largest with its own weight doubled and the others halved.
      double share = 4.0 * m[k] / (3.0 * m[k] + Arrays.stream(m).sum());
      assertThat(shots[k]).isBetween(1, Math.min(m[k] - q, (int) (share * (support - ways)) + 1));
    }
  }

  @Test
  void metaDatasetHasTheMeansThatNumPyGivesItsFormulas() {
    // The means and deviations of each class's shots over a million draws.
    List<Integer> sizes = List.of(12, 30, 60, 200, 400);
    double[] means = {2.91, 6.81, 13.05, 40.95, 78.12};
    double[] deviations = {1.7, 4.9, 9.8, 28.9, 49.2};
    double[] sums = new double[5];
    for (Task task : rows(sizes).uneven(META_DATASET).open().train().batch(0, 4000)) {
      int[] shots = shots(task);
      IntStream.range(0, 5).forEach(label -> sums[task.classes().get(label)] += shots[label]);
    }
    for (int k = 0; k < 5; k++) {
      assertThat(sums[k] / 4000).isCloseTo(means[k], within(4 * deviations[k] / Math.sqrt(4000)));
    }
    Taskset few = rows(8, 4).ways(50).uneven(META_DATASET).open().train();
    assertUniform(few.batch(0, 800).stream().mapToInt(Task::ways), 5, 8);
  }

  @Property(tries = 150, seed = "3")
  void dirichletQueriesKeepTheirTotal(
      @ForAll long seed,
      @ForAll @IntRange(min = 2, max = 8) int ways,
      @ForAll @IntRange(min = 1, max = 9) int queries,
      @ForAll @IntRange(min = -2, max = 6) int exponent) {
    Uneven uneven = Uneven.NONE.dirichletQueries(Double.parseDouble("1e" + exponent));
    Task task =
        rows(8, 74)
            .seed(seed)
            .ways(ways)
            .shots(2)
            .queries(queries)
            .uneven(uneven)
            .open()
            .train()
            .task(0);
    assertWellFormed(task);
    assertThat(shots(task)).containsOnly(2);
    assertThat(Arrays.stream(queries(task)).sum()).isEqualTo(ways * queries);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 2, 10})
  void aClassesShareOfDirichletQueriesHasTheMomentsOfABeta(double concentration) {
    Taskset tasks =
        rows(5, 76)
            .shots(1)
            .queries(15)
            .uneven(Uneven.NONE.dirichletQueries(concentration))
            .open()
            .test();
    double[] shares =
        tasks.batch(0, 3000).stream().mapToDouble(task -> queries(task)[4] / 75.0).toArray();
    double variance = 0.2 * 0.8 / (5 * concentration + 1);
    assertThat(Arrays.stream(shares).average().orElseThrow())
        .isCloseTo(0.2, within(4 * Math.sqrt(variance / 3000)));
    assertThat(Arrays.stream(shares).map(x -> Math.pow(x - 0.2, 2)).average().orElseThrow())
        .isCloseTo(variance, within(0.12 * variance));
    assertThat(Arrays.stream(shares).anyMatch(x -> x == 0)).isEqualTo(concentration < 10);
  }

  @Test
  void aTaskKeepsToOneParentAndThoseWithEnoughClassesAreEquallyLikely() {
    List<Task> tasks =
        families()
            .ways(6)
            .uneven(Uneven.NONE.waysFrom(3).withinParent())
            .open()
            .train()
            .batch(0, 1000);
    assertThat(tasks)
        .allMatch(task -> task.classes().stream().map(UnevenTest::parent).distinct().count() == 1);
    assertUniform(
        tasks.stream().mapToInt(task -> parent(task.classes().get(0)).charAt(0)), 'b', 'c');
    assertUniform(
        tasks.stream().filter(task -> task.classes().get(0) < 6).mapToInt(Task::ways), 3, 4);
    assertUniform(
        tasks.stream().filter(task -> task.classes().get(0) >= 6).mapToInt(Task::ways), 3, 6);
  }

  @Test
  void tasksCanKeepToAParentInTrainingAlone() {
    Tasksets flat = Tasksets.glyphs().uneven(Uneven.NONE).open();
    assertThatThrownBy(() -> Tasksets.glyphs().uneven(Uneven.NONE.trainWithinParent()).open())
        .hasMessageContaining("--train-within-parent needs");
    Tasksets tested =
        Tasksets.glyphs()
            .uneven(Uneven.NONE.trainWithinParent())
            .only(new OneSplit(Split.TEST, Set.of(), ""))
            .open();
    assertThat(tested.test().task(0).classes()).isEqualTo(flat.test().task(0).classes());
  }

  @Test
  void classesOfParentsThatAreTooSmallAreCounted() {
    List<String> warnings = new ArrayList<>();
    Sampling.Examples counts = new Sampling.Examples(1, 1);
    data(
        Collections.nCopies(15, 2),
        UnevenTest::parent,
        new Sampling(
            2, 5, counts, counts, 0, 0, 0, Set.of(), Uneven.NONE.withinParent(), warnings::add));
    assertThat(warnings).singleElement().asString().startsWith("6 of the 15 classes in the train");
  }

  private static void assertRefused(Tasksets.Builder builder, String words) {
    assertThatThrownBy(() -> builder.open().train())
        .isInstanceOf(InputException.class)
        .hasMessageContaining(words);
  }

  @Test
  void whatCannotBeDrawnIsRefusedWithItsCause() {
    Uneven none = Uneven.NONE;
    assertRefused(
        rows(9, 12).shots(10).uneven(none.shotsFrom(1)), "10 shots and 10 queries need 20");
    assertRefused(rows(9, 12).ways(10).uneven(none.waysFrom(2)), "has 9 classes, but 10 ways");
    assertRefused(rows(9, 12).uneven(none.waysFrom(6)), "--ways would range from 6 up to 5");
    assertRefused(rows(9, 29).uneven(none.dirichletQueries(2)), "all 25 queries");
    assertRefused(
        rows(9, 1).uneven(META_DATASET), "has 1 rows, but Meta-Dataset's sampler needs 2");
    assertRefused(rows(4, 9).ways(50).uneven(META_DATASET), "has 4 classes, but 5 ways");
    assertRefused(rows(9, 9).ways(501).uneven(META_DATASET), "too few for 501 ways");
    assertRefused(rows(9, 12).uneven(none.withinParent()), "\"c0\" of rows has no parent");
    assertRefused(
        families().ways(10).uneven(none.withinParent()), "9 classes in its largest parent");
    assertRefused(Tasksets.sinusoid().uneven(none.shotsFrom(1)), "has none to draw from");
    assertThatThrownBy(() -> META_DATASET.shotsFrom(1)).hasMessageContaining("draws the shots");
    assertThatThrownBy(() -> none.waysFrom(1)).hasMessageContaining("at least 2");
    assertThatThrownBy(() -> none.dirichletQueries(Double.NaN)).hasMessageContaining("from 0.01");
  }
}
