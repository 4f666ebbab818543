package org.maml4j.experiments.internal.resolve;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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
import org.maml4j.tasksets.internal.datasets.AlphabetSplits;
import org.maml4j.tasksets.internal.datasets.Glyphs;
import org.maml4j.tasksets.internal.datasets.Omniglot;

/** The options that say which data is used. */
public final class DataOptions {

  static final String IMAGES = "a data set of images";
  private static final String RANDOM = AlphabetSplits.RANDOM;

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
              "The folder that holds omniglot/, cifar-fs/ and the like; for data of your own, the"
                  + " file, folder or zip itself. Only a download writes to it.")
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
              Kind.oneOf(AlphabetSplits.SCHEMES),
              "random deals the characters by --split-seed; vinyals is the split of Vinyals et al."
                  + " (2016); lake tests on all evaluation alphabets, and trains on none of them;"
                  + " lake-all also trains on its validation alphabets.")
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
              "a data set without a fixed split",
              s ->
                  DATASET.has(s, Trait.SEEDED_SPLITS)
                      && s.find(SPLIT_SCHEME).orElse(RANDOM).equals(RANDOM))
          .in(Group.DATA, Role.SIGNATURE);

  private static final Option<Boolean> UPRIGHT =
      Option.of(
              "upright",
              Kind.flag(),
              "Leaves characters as they were drawn, where each class of a task would get a quarter"
                  + " turn.")
          .neutral(false)
          .needs(
              DATASET.oneOf(spec -> spec.has(Trait.DRAWINGS)), s -> DATASET.has(s, Trait.DRAWINGS))
          .in(Group.DATA, Role.SIGNATURE);

  static final List<Option<?>> OPTIONS =
      Stream.of(
              List.<Option<?>>of(DATASET.option(), DATA_DIR, OFFLINE, MIRROR),
              PixelOptions.SHAPE,
              List.<Option<?>>of(SKIP_BAD_IMAGES, SPLIT_SCHEME, SPLIT_SEED, UPRIGHT))
          .flatMap(List::stream)
          .toList();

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
        TaskOptions.outputs(settings),
        TaskOptions.largest(settings),
        pixels,
        () -> configure(spec.create(request).trainUpright(upright), settings, pixels));
  }

  private static Tasksets.Builder configure(
      Tasksets.Builder builder, Settings settings, @Nullable Preprocessing pixels) {
    TaskOptions.request(settings, builder);
    settings.find(SPLIT_SEED).ifPresent(builder::splitSeed);
    settings.find(OFFLINE).ifPresent(builder::offline);
    settings.find(MIRROR).map(URI::create).ifPresent(builder::mirror);
    settings.find(SPLIT_SCHEME).ifPresent(builder::splitScheme);
    settings.find(UPRIGHT).ifPresent(builder::upright);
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

  static boolean hasClasses(Settings settings) {
    return hasImages(settings) || DATASET.has(settings, Trait.CLASSES);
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
