package org.maml4j.experiments.internal.resolve;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.experiments.internal.catalog.LinearProbe;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.datasets.Glyphs;
import org.maml4j.tasksets.internal.datasets.Omniglot;

/** The options that say which data is used, and what a task is. */
public final class DataOptions {

  static final String IMAGES = "a data set of images";
  private static final String RANDOM = "random";

  private static final Kind<Integer> EXAMPLES = Kind.count(1, 1_000_000);
  private static final Kind<Integer> CLASSES =
      EXAMPLES.where("a whole number from 2 to 1000000, or 1 for regression", n -> true);

  static final Choice<DataSpec> DATASET =
      new Choice<>(
          DataSpec.class,
          "dataset",
          "The data set",
          Group.DATA,
          "%s, or %s if that is neither on disk nor downloadable"
              .formatted(Omniglot.SPEC, Glyphs.SPEC),
          s -> Omniglot.SPEC);
  static final Option<String> DATA_DIR =
      Option.of(
              "data-dir",
              Kind.path("DIR"),
              "The folder that holds omniglot/, mini-imagenet/ or cifar-fs/; for --dataset folder,"
                  + " the folder or zip itself. Only a download writes to it.")
          .defaultText("$MAML_DATA_DIR, else the user's cache folder")
          .in(Group.DATA, Role.ENVIRONMENT);
  static final Option<Boolean> OFFLINE =
      Option.of("offline", Kind.flag(), "Never opens a connection.")
          .defaultText("$MAML_OFFLINE")
          .in(Group.DATA, Role.ENVIRONMENT);
  private static final Option<String> MIRROR =
      Option.of(
              "mirror",
              Kind.text("URL").where("an http:// or https:// address", DataOptions::isAddress),
              "Downloads from this HTTP or HTTPS folder instead.")
          .in(Group.DATA, Role.ENVIRONMENT);
  static final Option<Integer> IMAGE_SIZE =
      Option.of("image-size", Kind.count(1, 512), "Height and width, in pixels.")
          .orElse("", s -> 84)
          .needs(IMAGES, DataOptions::hasImages)
          .in(Group.DATA, Role.SIGNATURE);
  static final Option<Integer> CHANNELS =
      Option.of(
              "channels",
              Kind.count(1).where("1 or 3", n -> n == 1 || n == 3),
              "1 for grey, 3 for colour.")
          .orElse("", s -> 3)
          .needs(IMAGES, DataOptions::hasImages)
          .in(Group.DATA, Role.SIGNATURE);
  private static final Option<Boolean> SKIP_BAD_IMAGES =
      Option.of(
              "skip-bad-images",
              Kind.flag(),
              "Leaves out images that cannot be read, and lists them.")
          .needs(IMAGES, DataOptions::hasImages)
          .in(Group.DATA, Role.ENVIRONMENT, Mark.PORTABLE);
  private static final Option<String> SPLIT_SCHEME =
      Option.of(
              "split-scheme",
              Kind.oneOf(List.of(RANDOM, "vinyals")),
              "random deals the characters by --split-seed; vinyals is the split of Vinyals et al."
                  + " (2016).")
          .defaultText(RANDOM)
          .neutral(RANDOM)
          .needs(
              DATASET.oneOf(spec -> spec.has(Trait.SPLIT_SCHEMES)),
              s -> DATASET.has(s, Trait.SPLIT_SCHEMES))
          .in(Group.DATA, Role.SIGNATURE);
  private static final Option<Long> SPLIT_SEED =
      Option.of("split-seed", Kind.seed(), "Deals the classes into training, validation and test.")
          .orElse(0L)
          .needs(
              "a data set of images without a fixed split",
              s ->
                  DATASET.has(s, Trait.SEEDED_SPLITS)
                      && s.find(SPLIT_SCHEME).orElse(RANDOM).equals(RANDOM))
          .in(Group.DATA, Role.SIGNATURE);

  static final Option<Integer> WAYS =
      Option.of("ways", CLASSES, "Classes in a task, 2 or more.")
          .orElse(5)
          .ignoredWithout(IMAGES, DataOptions::hasImages)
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
              InnerOptions.ALGORITHM.oneOf(spec -> spec.has(Trait.HEADLESS)),
              s -> InnerOptions.ALGORITHM.has(s, Trait.HEADLESS))
          .in(Group.TASKS, Role.SIGNATURE, Mark.TRAINING_ONLY);
  private static final Option<Integer> TRAIN_QUERIES =
      Option.of("train-queries", EXAMPLES, "Queries of a training task.")
          .defaultText("as --queries")
          .in(Group.TASKS, Role.SIGNATURE, Mark.TRAINING_ONLY);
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
  static final Option<Long> SEED =
      Option.of(
              "seed",
              Kind.seed(),
              "Decides the initial weights and the training tasks, but not the validation and test"
                  + " tasks.")
          .orElse(42L)
          .in(Group.TASKS, Role.SIGNATURE, Mark.EXTRACTION);

  static final List<Option<?>> OPTIONS =
      List.of(
          DATASET.option(),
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

  private DataOptions() {}

  private record Request(Optional<Path> dataDir, int batchSize, Hyperparameter.Values values)
      implements LinearProbe.Batched {
    @Override
    public <T> T get(Hyperparameter<T> option) {
      return values.get(option);
    }
  }

  static RunSpec.Data read(Settings settings, Hyperparameter.Values values) {
    DataSpec spec = DATASET.spec(settings);
    boolean upright = InnerOptions.ALGORITHM.has(settings, Trait.UPRIGHT);
    Preprocessing pixels = spec.has(Trait.IMAGES) ? PixelOptions.read(settings) : null;
    Request request =
        new Request(
            settings.find(DATA_DIR).map(Path::of),
            settings.get(OuterOptions.META_BATCH_SIZE),
            values);
    return new RunSpec.Data(
        spec,
        request.dataDir(),
        settings.find(WAYS).orElse(1),
        pixels,
        () -> configure(spec.create(request).trainUpright(upright), settings, pixels));
  }

  private static Tasksets.Builder configure(
      Tasksets.Builder builder, Settings settings, @Nullable Preprocessing pixels) {
    builder
        .shots(settings.get(SHOTS))
        .queries(settings.find(TRAIN_QUERIES).orElse(settings.get(QUERIES)))
        .testShots(settings.get(TEST_SHOTS))
        .testQueries(settings.get(TEST_QUERIES))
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
    if (pixels != null) {
      PixelOptions.request(settings, pixels, builder);
    }
    return builder;
  }

  /** Returns the config with glyphs for a missing Omniglot, if nothing asked for that data set. */
  public static Optional<Config> standIn(Config config) {
    Settings settings = Options.resolve(config);
    String dataset = DATASET.option().name();
    return Optional.of(config)
        .filter(
            asked ->
                !asked.toMap().containsKey(dataset)
                    && settings.find(SPLIT_SCHEME).isEmpty()
                    && DATASET.spec(settings).equals(Omniglot.SPEC))
        .map(asked -> asked.with(dataset, Glyphs.SPEC.name()));
  }

  /**
   * Tells whether a data set that has a usual place is not in a folder, and might be downloaded
   * there.
   */
  static boolean isVacant(@Nullable Object dataset, Path dir) {
    return Catalog.find(DataSpec.class, String.valueOf(dataset))
        .filter(spec -> spec.has(Trait.USUAL_PLACE))
        .filter(
            spec ->
                !Files.exists(dir)
                    || (spec.equals(Omniglot.SPEC)
                        && new Omniglot(dir, Omniglot.PUBLISHED).lacksParts()))
        .isPresent();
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

  static boolean hasImages(Settings settings) {
    return DATASET.has(settings, Trait.IMAGES);
  }

  private static boolean isAddress(String text) {
    try {
      return new URI(text).isAbsolute();
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
