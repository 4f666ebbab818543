package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.plugin.DataSetPlugin;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.TaskSource;
import org.maml4j.tasksets.Tasksets;

class OwnTasksTest {
  @TempDir Path dir;

  private record Data(DataSpec dataSpec) implements DataSetPlugin {}

  private Config on(DataSpec spec) {
    Plugin.register(new Data(spec));
    return Runs.waves(dir.resolve("runs"))
        .with("dataset", spec.name())
        .with("meta-lr", 0.01)
        .with("iterations", 3);
  }

  /** Two or three classes, each around a point of its own. */
  private static Task clouds(TaskSource.Request run, long number) {
    RandomGenerator random = run.random(number);
    int ways = 2 + random.nextInt(2);
    double[] centres = random.doubles(ways * 4L, -2, 2).toArray();
    IntFunction<PlainArray> x =
        each ->
            PlainArray.of(
                IntStream.range(0, ways * each * 4)
                    .mapToDouble(i -> centres[i % centres.length] + 0.05 * random.nextGaussian())
                    .toArray(),
                (long) ways * each,
                4);
    IntFunction<PlainArray> y =
        each ->
            PlainArray.of(
                LongStream.range(0, (long) ways * each).map(i -> i % ways).toArray(),
                (long) ways * each);
    return Task.of(
        x.apply(run.shots()), y.apply(run.shots()), x.apply(run.queries()), y.apply(run.queries()));
  }

  private static DataSpec spec(String name, TaskSource source) {
    return DataSpec.of(name, run -> Tasksets.of(name, source));
  }

  @Test
  void classesOfOnesOwnTrainAndAreTestedOnTasksThatTheSeedDoesNotChange() {
    List<Task> tested = Collections.synchronizedList(new ArrayList<>());
    DataSpec clouds =
        spec(
                "clouds",
                run ->
                    number -> {
                      Task task = clouds(run, number);
                      if (run.split() == Split.TEST && number == 3) {
                        tested.add(task);
                      }
                      return task;
                    })
            .with(Trait.CLASSES);
    Config config = on(clouds).with("algorithm", "protonet").with("width", 32).with("ways", 3);

    Result result = Runs.train(config);
    Runs.train(config.with("seed", 1));

    assertThat(result.last().test().orElseThrow().accuracy()).isGreaterThan(0.9);
    assertThat(tested)
        .hasSizeGreaterThan(1)
        .extracting(Task::queryX)
        .containsOnly(tested.get(0).queryX());
  }

  static Stream<Arguments> faults() {
    PlainArray two = PlainArray.of(new float[] {1, 2}, 2, 1);
    PlainArray wide = PlainArray.of(new float[] {1, 2, 3, 4}, 2, 2);
    PlainArray hole = PlainArray.of(new float[] {1, Float.NaN}, 2, 1);
    Random shared = new Random(0);
    return Stream.of(
        Arguments.of(spec("unsaid", run -> number -> clouds(run, number)), "Add Trait.CLASSES"),
        Arguments.of(
            spec("said", run -> number -> Task.of(two, two, two, two)).with(Trait.CLASSES),
            "real targets"),
        Arguments.of(
            spec(
                "impure",
                run ->
                    number ->
                        Task.of(two, PlainArray.of(shared.doubles(2).toArray(), 2, 1), two, two)),
            "asked for twice"),
        Arguments.of(
            spec("ragged", run -> number -> Task.of(two, two, number == 2 ? wide : two, two)),
            "Task 2 of the"),
        Arguments.of(spec("holed", run -> number -> Task.of(two, two, hole, two)), "not finite"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultySourceIsNamed(DataSpec spec, String cause) {
    assertThatThrownBy(() -> Runs.train(on(spec)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void theManualsForecastGainsByAdaptingAndResumesToTheSameBits() throws IOException {
    String source =
        Files.readString(Path.of("../docs/own-data.md"))
            .split("```java\n", -1)[1]
            .split("```", -1)[0];
    StringBuilder hours = new StringBuilder("date,a,b,c,d,e,f,OT\n");
    for (int hour = 0; hour < 600; hour++) {
      hours.append(
          String.format(
              Locale.ROOT,
              "2020-01-01 %02d:00:00,1,2,3,4,5,6,%.2f\n",
              hour % 24,
              20 + 5 * Math.sin(hour / 90.0)));
    }
    Config config =
        Runs.waves(dir.resolve("whole"))
            .with("meta-lr", 0.01)
            .with("plugin", Jars.pack(dir, "OilTemperature", source))
            .with("dataset", "ett")
            .with("data-dir", Files.writeString(dir.resolve("ett.csv"), hours));

    Result whole = Runs.train(config);
    Runs.stop(config.with("runs-dir", dir.resolve("halves")), 7);
    Runs.assertSame(Runs.train(config.with("runs-dir", dir.resolve("halves"))).dir(), whole.dir());

    List<Score> byStep =
        Experiments.evaluate(whole.dir(), "last", Split.TEST, Config.defaults()).byStep();
    assertThat(byStep.get(3).loss()).isLessThan(byStep.get(0).loss());
  }

  @Test
  void aPluginKeepsTheNamesThatALaterBuiltInAndOptionHaveTaken() throws IOException {
    String source =
        """
        public class Birds implements org.maml4j.experiments.plugin.DataSetPlugin {
          public org.maml4j.tasksets.DataSpec dataSpec() {
            return org.maml4j.tasksets.DataSpec.of("cub", run -> org.maml4j.tasksets.Tasksets.sinusoid())
                .option(org.maml4j.spec.Hyperparameter.of("kernels", 2, ""));
          }
        }
        """;

    Result result =
        Runs.train(
            Runs.waves(dir.resolve("runs"))
                .with("iterations", 1)
                .with("plugin", Jars.pack(dir, "Birds", source))
                .with("dataset", "cub")
                .with("set", "kernels=3"));

    assertThat(result.last().test().orElseThrow().accuracy()).isNaN();
    assertThat(result.config().toMap()).containsEntry("set", List.of("kernels=3"));
  }
}
