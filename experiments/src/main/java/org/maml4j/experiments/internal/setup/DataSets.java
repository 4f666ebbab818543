package org.maml4j.experiments.internal.setup;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.options.Table;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.Tasksets;

/** The data sets by name, and the options that say what a task is. */
public final class DataSets {
  /** What a data set's examples and targets are. */
  private enum Content {
    CLASSES_OF_IMAGES,
    REGRESSION
  }

  private record Entry(Content content, Function<Settings, Tasksets.Builder> source) {}

  private static final Map<String, Object> SMALL_GREY = Map.of("image-size", 28, "channels", 1);
  private static final String IMAGES = "a data set of images";
  private static final Kind<Integer> EXAMPLES = Kind.count(1, 1_000_000);
  private static final Kind<Integer> CLASSES =
      EXAMPLES.where("a whole number from 2 to 1000000, or 1 for regression", n -> true);

  static final Table<Entry> TABLE =
      new Table<Entry>()
          .add("omniglot", new Entry(Content.CLASSES_OF_IMAGES, DataSets::omniglot), SMALL_GREY)
          .add("glyphs", new Entry(Content.CLASSES_OF_IMAGES, s -> Tasksets.glyphs()), SMALL_GREY)
          .add(
              "sinusoid",
              new Entry(Content.REGRESSION, s -> Tasksets.sinusoid()),
              Map.of("model", "mlp", "fast-lr", 0.01, "meta-lr", 0.001, "meta-batch-size", 25));

  static final Option<String> DATASET =
      TABLE
          .option("dataset", "The data set")
          .orElse(
              "omniglot, or glyphs if that is neither on disk nor downloadable", s -> "omniglot")
          .in(Group.DATA, Role.SIGNATURE);
  private static final Option<String> DATA_DIR =
      Option.of(
              "data-dir",
              Kind.path("DIR"),
              "The folder that holds omniglot/. Only a download writes to it.")
          .defaultText("$MAML_DATA_DIR, else the user's cache folder")
          .in(Group.DATA, Role.ENVIRONMENT);
  private static final Option<Boolean> OFFLINE =
      Option.of("offline", Kind.flag(), "Never opens a connection.")
          .defaultText("$MAML_OFFLINE")
          .in(Group.DATA, Role.ENVIRONMENT);
  private static final Option<String> MIRROR =
      Option.of(
              "mirror",
              Kind.text("URL").where("an http:// or https:// address", DataSets::isAddress),
              "Downloads from this HTTP or HTTPS folder instead.")
          .in(Group.DATA, Role.ENVIRONMENT);
  static final Option<Integer> IMAGE_SIZE =
      Option.of("image-size", Kind.count(1, 512), "Height and width, in pixels.")
          .needs(IMAGES, DataSets::hasImages)
          .in(Group.DATA, Role.SIGNATURE);
  static final Option<Integer> CHANNELS =
      Option.of(
              "channels",
              Kind.count(1).where("1 or 3", n -> n == 1 || n == 3),
              "1 for grey, 3 for colour.")
          .needs(IMAGES, DataSets::hasImages)
          .in(Group.DATA, Role.SIGNATURE);
  private static final Option<Long> SPLIT_SEED =
      Option.of("split-seed", Kind.seed(), "Deals the classes into training, validation and test.")
          .orElse(0L)
          .needs(IMAGES, DataSets::hasImages)
          .in(Group.DATA, Role.SIGNATURE);

  static final Option<Integer> WAYS =
      Option.of("ways", CLASSES, "Classes in a task, 2 or more.")
          .orElse(5)
          .ignoredWithout(IMAGES, DataSets::hasImages)
          .in(Group.TASKS, Role.SIGNATURE);
  private static final Option<Integer> SHOTS =
      Option.of("shots", EXAMPLES, "Examples of each class to adapt on.")
          .orElse(5)
          .in(Group.TASKS, Role.SIGNATURE);
  private static final Option<Integer> QUERIES =
      Option.of("queries", EXAMPLES, "Examples of each class to be judged on.")
          .orElse(SHOTS)
          .in(Group.TASKS, Role.SIGNATURE);
  private static final Option<Integer> TEST_SHOTS =
      Option.of("test-shots", EXAMPLES, "Shots of validation and test tasks.")
          .orElse(SHOTS)
          .in(Group.TASKS, Role.TESTING);
  private static final Option<Integer> TEST_QUERIES =
      Option.of("test-queries", EXAMPLES, "Queries of validation and test tasks.")
          .orElse(QUERIES)
          .in(Group.TASKS, Role.TESTING);
  private static final Option<Integer> NUM_TASKS =
      Option.of(
              "num-tasks",
              Kind.count(0),
              "Trains on a fixed pool of this many tasks; with 0, each is fresh.")
          .orElse(0)
          .neutral(0)
          .in(Group.TASKS, Role.SIGNATURE);
  static final Option<Long> SEED =
      Option.of(
              "seed",
              Kind.seed(),
              "Decides the initial weights and the training tasks, but not the validation and test"
                  + " tasks.")
          .orElse(42L)
          .in(Group.TASKS, Role.SIGNATURE);

  static final List<Option<?>> OPTIONS =
      List.of(
          DATASET,
          DATA_DIR,
          OFFLINE,
          MIRROR,
          IMAGE_SIZE,
          CHANNELS,
          SPLIT_SEED,
          WAYS,
          SHOTS,
          QUERIES,
          TEST_SHOTS,
          TEST_QUERIES,
          NUM_TASKS,
          SEED);

  private DataSets() {}

  /** Open data, with settings that name the data set that was really opened. */
  public record Opened(Tasksets tasksets, Settings settings) implements AutoCloseable {
    @Override
    public void close() {
      tasksets.close();
    }
  }

  /** Opens the data. Glyphs stand in for a missing Omniglot only if no data set was asked for. */
  public static Opened open(Config config, Progress progress) {
    Settings settings = Options.resolve(config);
    try {
      return new Opened(builder(settings).progress(progress).open(), settings);
    } catch (DataNotFoundException e) {
      if (config.toMap().containsKey(DATASET.name())) {
        throw e;
      }
      progress.warn(
          "USING GLYPHS, NOT OMNIGLOT. These are generated characters, and results on them are not"
              + " comparable with Omniglot's.\n"
              + e.getMessage());
      return open(config.with(DATASET.name(), "glyphs"), progress);
    }
  }

  private static Tasksets.Builder builder(Settings settings) {
    Tasksets.Builder builder =
        TABLE
            .get(settings.get(DATASET))
            .source()
            .apply(settings)
            .shots(settings.get(SHOTS))
            .queries(settings.get(QUERIES))
            .testShots(settings.get(TEST_SHOTS))
            .testQueries(settings.get(TEST_QUERIES))
            .numTasks(settings.get(NUM_TASKS))
            .seed(settings.get(SEED));
    settings.find(WAYS).ifPresent(builder::ways);
    settings.find(SPLIT_SEED).ifPresent(builder::splitSeed);
    settings.find(IMAGE_SIZE).ifPresent(builder::imageSize);
    settings.find(CHANNELS).ifPresent(builder::channels);
    settings.find(OFFLINE).ifPresent(builder::offline);
    settings.find(MIRROR).map(URI::create).ifPresent(builder::mirror);
    return builder;
  }

  private static Tasksets.Builder omniglot(Settings settings) {
    return settings
        .find(DATA_DIR)
        .map(Path::of)
        .map(Tasksets::omniglot)
        .orElseGet(Tasksets::omniglot);
  }

  private static boolean hasImages(Settings settings) {
    return TABLE.get(settings.get(DATASET)).content() == Content.CLASSES_OF_IMAGES;
  }

  private static boolean isAddress(String text) {
    try {
      return new URI(text).isAbsolute();
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
