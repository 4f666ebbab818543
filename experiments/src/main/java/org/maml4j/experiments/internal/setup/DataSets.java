package org.maml4j.experiments.internal.setup;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.options.Table;
import org.maml4j.experiments.plugin.DataSetPlugin;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.Gallery;
import org.maml4j.tasksets.internal.images.Inventory;

/** The data sets by name, and the options that say what a task is. */
public final class DataSets {
  /** What a data set's examples and targets are. */
  private enum Content {
    /** Pen strokes, which a network gets light on dark. */
    DRAWINGS,
    PICTURES,
    REGRESSION,
    FEATURES
  }

  /** Where a data set's splits come from. */
  private enum Splits {
    SEEDED,
    FIXED
  }

  private record Entry(
      Content content, Splits splits, Function<Settings, Tasksets.Builder> source) {}

  /** The data set that is whatever {@code --data-dir} names. */
  static final String FOLDER = "folder";

  static final String IMAGES = "a data set of images";
  private static final String RANDOM = "random";
  private static final Map<String, Object> SMALL_GREY = Map.of("image-size", 28, "channels", 1);
  private static final Map<String, Object> COLOUR = Map.of("image-size", 84, "channels", 3);
  private static final Kind<Integer> EXAMPLES = Kind.count(1, 1_000_000);
  private static final Kind<Integer> CLASSES =
      EXAMPLES.where("a whole number from 2 to 1000000, or 1 for regression", n -> true);

  static final Table<Entry> TABLE =
      new Table<Entry>()
          .add(
              "omniglot",
              new Entry(
                  Content.DRAWINGS,
                  Splits.SEEDED,
                  s -> in(s, Tasksets::omniglot, Tasksets::omniglot)),
              SMALL_GREY)
          .add(
              "mini-imagenet",
              new Entry(
                  Content.PICTURES,
                  Splits.FIXED,
                  s -> in(s, Tasksets::miniImageNet, Tasksets::miniImageNet)),
              COLOUR)
          .add(
              "cifar-fs",
              new Entry(
                  Content.PICTURES, Splits.FIXED, s -> in(s, Tasksets::cifarFs, Tasksets::cifarFs)),
              Map.of("image-size", 32, "channels", 3))
          .add(
              FOLDER,
              new Entry(
                  Content.PICTURES,
                  Splits.SEEDED,
                  s -> in(s, Tasksets::folder, DataSets::noFolder)),
              COLOUR)
          .add(
              "glyphs",
              new Entry(Content.DRAWINGS, Splits.SEEDED, s -> Tasksets.glyphs()),
              SMALL_GREY)
          .add(
              "sinusoid",
              new Entry(Content.REGRESSION, Splits.FIXED, s -> Tasksets.sinusoid()),
              Map.of("model", "mlp", "fast-lr", 0.01, "meta-lr", 0.001, "meta-batch-size", 25))
          .add(Probes.DATASET, new Entry(Content.FEATURES, Splits.FIXED, Probes::data), Map.of())
          .extendedBy(Plugins.as(DataSetPlugin.class, DataSets::plugin, COLOUR));

  static final Option<String> DATASET =
      TABLE
          .option("dataset", "The data set")
          .orElse(
              "omniglot, or glyphs if that is neither on disk nor downloadable", s -> "omniglot")
          .in(Group.DATA, Role.SIGNATURE);
  static final Option<String> DATA_DIR =
      Option.of(
              "data-dir",
              Kind.path("DIR"),
              "The folder that holds omniglot/, mini-imagenet/ or cifar-fs/; for --dataset folder,"
                  + " the folder or zip itself. Only a download writes to it.")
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
  static final Option<Boolean> SKIP_BAD_IMAGES =
      Option.of(
              "skip-bad-images",
              Kind.flag(),
              "Leaves out images that cannot be read, and lists them.")
          .needs(IMAGES, DataSets::hasImages)
          .in(Group.DATA, Role.ENVIRONMENT);
  private static final Option<String> SPLIT_SCHEME =
      Option.of(
              "split-scheme",
              Kind.oneOf(List.of(RANDOM, "vinyals")),
              "random deals the characters by --split-seed; vinyals is the split of Vinyals et al."
                  + " (2016).")
          .defaultText(RANDOM)
          .neutral(RANDOM)
          .needs("--dataset omniglot", s -> s.get(DATASET).equals("omniglot"))
          .in(Group.DATA, Role.SIGNATURE);
  private static final Option<Long> SPLIT_SEED =
      Option.of("split-seed", Kind.seed(), "Deals the classes into training, validation and test.")
          .orElse(0L)
          .needs(
              "a data set of images without a fixed split",
              s ->
                  entry(s).splits() == Splits.SEEDED
                      && s.find(SPLIT_SCHEME).orElse(RANDOM).equals(RANDOM))
          .in(Group.DATA, Role.SIGNATURE);

  static final Option<Integer> WAYS =
      Option.of("ways", CLASSES, "Classes in a task, 2 or more.")
          .orElse(5)
          .ignoredWithout(IMAGES, DataSets::hasImages)
          .in(Group.TASKS, Role.SIGNATURE);
  static final Option<Integer> SHOTS =
      Option.of("shots", EXAMPLES, "Examples of each class to adapt on.")
          .orElse(5)
          .in(Group.TASKS, Role.SIGNATURE);
  static final Option<Integer> QUERIES =
      Option.of("queries", EXAMPLES, "Examples of each class to be judged on.")
          .orElse(SHOTS)
          .in(Group.TASKS, Role.SIGNATURE);
  private static final Option<Integer> TRAIN_WAYS =
      Option.of("train-ways", Kind.count(2, 1_000_000), "Classes in a training task.")
          .defaultText("as --ways")
          .needs(
              "--algorithm protonet or pretrain",
              s -> Algorithms.has(s, Algorithms.Trait.BODY_ONLY))
          .in(Group.TASKS, Role.SIGNATURE);
  private static final Option<Integer> TRAIN_QUERIES =
      Option.of("train-queries", EXAMPLES, "Queries of a training task.")
          .defaultText("as --queries")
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

  /** The seed of the initial weights and the training tasks. */
  public static final Option<Long> SEED =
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
          SKIP_BAD_IMAGES,
          SPLIT_SCHEME,
          SPLIT_SEED,
          WAYS,
          SHOTS,
          QUERIES,
          TRAIN_WAYS,
          TRAIN_QUERIES,
          TEST_SHOTS,
          TEST_QUERIES,
          NUM_TASKS,
          SEED);

  private DataSets() {}

  /** Open data, with settings that name the data set that was really opened. */
  public record Opened(Tasksets tasksets, Settings settings) implements AutoCloseable {
    /** Returns the data set's name, as {@code --dataset} takes it. */
    public String name() {
      return settings.get(DATASET);
    }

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
      if (config.toMap().containsKey(DATASET.name()) || settings.find(SPLIT_SCHEME).isPresent()) {
        throw e;
      }
      progress.warn(
          "USING GLYPHS, NOT OMNIGLOT. These are generated characters, and results on them are not"
              + " comparable with Omniglot's.\n"
              + e.getMessage());
      return open(config.with(DATASET.name(), "glyphs"), progress);
    }
  }

  /** Lists the data, whatever tasks it can give. No other data set stands in for it. */
  public static Inventory inventory(Config config, Progress progress) {
    return builder(Options.resolve(config)).progress(progress).inventory();
  }

  static Gallery gallery(Settings settings, Progress progress) {
    return builder(settings).progress(progress).gallery();
  }

  private static Tasksets.Builder builder(Settings settings) {
    Probes.requireAllOrNone(settings);
    Tasksets.Builder builder =
        entry(settings)
            .source()
            .apply(settings)
            .shots(settings.get(SHOTS))
            .queries(settings.find(TRAIN_QUERIES).orElse(settings.get(QUERIES)))
            .testShots(settings.get(TEST_SHOTS))
            .testQueries(settings.get(TEST_QUERIES))
            .trainUpright(Algorithms.is(settings, "pretrain"))
            .numTasks(settings.get(NUM_TASKS))
            .seed(settings.get(SEED));
    settings.find(WAYS).ifPresent(builder::ways);
    settings.find(TRAIN_WAYS).ifPresent(builder::trainWays);
    settings.find(SPLIT_SEED).ifPresent(builder::splitSeed);
    settings.find(IMAGE_SIZE).ifPresent(builder::imageSize);
    settings.find(CHANNELS).ifPresent(builder::channels);
    settings.find(OFFLINE).ifPresent(builder::offline);
    settings.find(MIRROR).map(URI::create).ifPresent(builder::mirror);
    settings.find(SPLIT_SCHEME).ifPresent(builder::splitScheme);
    settings.find(SKIP_BAD_IMAGES).ifPresent(builder::skipBadImages);
    if (hasImages(settings)) {
      Pixels.request(settings, builder);
    }
    return builder;
  }

  private static Tasksets.Builder in(
      Settings settings, Function<Path, Tasksets.Builder> given, Supplier<Tasksets.Builder> usual) {
    return settings.find(DATA_DIR).map(Path::of).map(given).orElseGet(usual);
  }

  private static Tasksets.Builder noFolder() {
    throw new InputException(
        "--dataset folder needs --data-dir. Give the folder or zip that holds a folder of images"
            + " for each class.");
  }

  private static Entry entry(Settings settings) {
    return TABLE.get(settings, DATASET);
  }

  private static Entry plugin(DataSetPlugin plugin) {
    return new Entry(
        Content.PICTURES,
        Splits.SEEDED,
        s -> plugin.create(s.find(DATA_DIR).map(Path::of), Plugins.options(s)));
  }

  /** Returns settings under which the training split's tasks are like those of the others. */
  static Settings testingOnly(Settings settings) {
    Settings same =
        settings.find(TRAIN_WAYS).isPresent() && hasImages(settings)
            ? settings.with(TRAIN_WAYS, settings.get(WAYS))
            : settings;
    return same.find(TRAIN_QUERIES).isPresent()
        ? same.with(TRAIN_QUERIES, same.get(QUERIES))
        : same;
  }

  /** Tells whether the data is known to have 60 training classes of 20 images, or more. */
  static boolean isLarge(Settings settings) {
    String name = settings.get(DATASET);
    return TABLE.builtIn(name).isPresent() && hasImages(settings) && !name.equals(FOLDER);
  }

  /** Tells whether {@code --data-dir} is the only way to find the data. */
  static boolean hasNoUsualPlace(String dataset) {
    return dataset.equals(FOLDER)
        || dataset.equals(Probes.DATASET)
        || TABLE.builtIn(dataset).isEmpty();
  }

  static boolean hasImages(Settings settings) {
    return hasDrawings(settings) || entry(settings).content() == Content.PICTURES;
  }

  static boolean hasDrawings(Settings settings) {
    return entry(settings).content() == Content.DRAWINGS;
  }

  private static boolean isAddress(String text) {
    try {
      return new URI(text).isAbsolute();
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
