package org.maml4j.experiments.internal.resolve;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.formats.internal.pictures.Extent;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.formats.internal.pictures.Resize;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.Augmentation;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ImageFormat;

/** The options that say what is done to a decoded image before a network gets it. */
public final class PixelOptions {
  private static final List<String> NONE = List.of("none");
  private static final List<String> CHANGES = List.of("crop", "flip", "jitter", "warp");
  private static final Kind<List<String>> WORDS =
      Kind.oneOf(List.of("crop", "flip", "jitter", "warp", "none")).list("NAME");

  private static final Kind<Integer> SIDE = Kind.count(1, ImageFormat.LARGEST_SIZE);

  /** A square is a number, however it was written, and any other extent is text such as 32x48. */
  private static final Option<Object> IMAGE_SIZE =
      Option.of(
              "image-size",
              new Kind<Object>(
                  SIDE.label(),
                  SIDE.expected() + ", or a height and a width such as 32x48",
                  SIDE.arity(),
                  text ->
                      extent(text).map(size -> size.isSquare() ? size.height() : size.toString())),
              "Height and width, in pixels: one number, or two such as 32x48.")
          .orElse("", s -> 84)
          .needs("a data set of images", DataOptions::hasImages)
          .in(Group.DATA, Role.SIGNATURE);

  private static final Option<Integer> CHANNELS =
      Option.of(
              "channels",
              Kind.count(1).where("1 or 3", n -> n == 1 || n == 3),
              "1 for grey, 3 for colour.")
          .orElse("", s -> 3)
          .needs("a data set of images", DataOptions::hasImages)
          .in(Group.DATA, Role.SIGNATURE);

  private static final Option<String> RESIZE =
      Option.of(
              "resize",
              Kind.oneOf(Stream.of(Resize.values()).map(Resize::toString).toList()),
              "lanczos and nearest stretch the whole picture; ink centres a dark drawing on light"
                  + " paper, scales it to fill the frame, and makes it light on black.")
          .defaultText(Resize.LANCZOS.toString())
          .neutral(Resize.LANCZOS.toString())
          .needs(DataOptions.IMAGES, DataOptions::hasImages)
          .in(Group.DATA, Role.SIGNATURE);

  /** These decide what a picture is decoded to. */
  static final List<Option<?>> SHAPE = List.of(IMAGE_SIZE, CHANNELS, RESIZE);

  private static final Option<List<String>> AUGMENT =
      Option.of(
              "augment",
              new Kind<>(
                  WORDS.label(),
                  "none, or any of crop, flip, jitter and warp with commas between them",
                  WORDS.arity(),
                  text -> WORDS.parser().apply(text).map(PixelOptions::inOneOrder)),
              "Changes the images of training tasks at random: crop, flip, jitter, warp.")
          .defaultText("none")
          .neutral(NONE)
          .needs(DataOptions.IMAGES, DataOptions::hasImages)
          .in(Group.DATA, Role.SIGNATURE, Mark.TRAINING_ONLY);
  private static final Option<List<Double>> MEAN =
      Option.of(
              "pixel-mean",
              levels(Kind.nonNegative(), "from 0 to 1"),
              "Is subtracted from pixels, which lie between 0 and 1: one number, or one for each"
                  + " channel.")
          .defaultText("0")
          .needs(DataOptions.IMAGES, DataOptions::hasImages)
          .in(Group.DATA, Role.SIGNATURE);
  private static final Option<List<Double>> DEVIATION =
      Option.of(
              "pixel-std",
              levels(Kind.positive(), "above 0 and up to 1"),
              "Then divides them: one number, or one for each channel.")
          .defaultText("1")
          .needs(DataOptions.IMAGES, DataOptions::hasImages)
          .in(Group.DATA, Role.SIGNATURE);

  /** These change what a network sees of a task, but not which images the task has. */
  public static final List<Option<?>> OPTIONS = List.of(AUGMENT, MEAN, DEVIATION);

  private PixelOptions() {}

  private static Optional<Extent> extent(String text) {
    List<Optional<Integer>> sides = Stream.of(text.split("[xX×]", 2)).map(SIDE.parser()).toList();
    return sides
        .get(0)
        .flatMap(height -> sides.get(sides.size() - 1).map(width -> new Extent(height, width)));
  }

  /** The order in which they were typed changes nothing, so it must not change the signature. */
  private static List<String> inOneOrder(List<String> words) {
    List<String> changes = CHANGES.stream().filter(words::contains).toList();
    return changes.isEmpty() ? NONE : changes;
  }

  private static Kind<List<Double>> levels(Kind<Double> number, String range) {
    return number
        .list("X")
        .where(
            "one or three numbers " + range + " (divide by 255 if yours count to that)",
            xs -> (xs.size() == 1 || xs.size() == 3) && xs.stream().allMatch(x -> x <= 1));
  }

  /** Returns how a run on images turns a file into what its network gets. */
  static Preprocessing read(Settings settings) {
    boolean normalizes = settings.find(MEAN).isPresent() || settings.find(DEVIATION).isPresent();
    Resize resize = settings.find(RESIZE).map(Resize::named).orElse(Resize.LANCZOS);
    return new Preprocessing(
        settings.get(CHANNELS),
        extent(settings.get(IMAGE_SIZE).toString()).orElseThrow(),
        resize,
        DataOptions.DATASET.has(settings, Trait.DRAWINGS) && !resize.inverts(),
        normalizes ? byChannel(settings, MEAN, 0) : List.of(),
        normalizes ? byChannel(settings, DEVIATION, 1) : List.of());
  }

  private static List<Double> byChannel(
      Settings settings, Option<List<Double>> option, double neutral) {
    int channels = settings.get(CHANNELS);
    List<Double> given = settings.find(option).orElse(List.of(neutral));
    if (given.size() > channels) {
      throw new InputException(
          "--%s has three numbers, but the images are grey. Give one, or use --channels 3."
              .formatted(option.name()));
    }
    return given.size() == channels ? given : Collections.nCopies(channels, given.get(0));
  }

  /** Returns the config under which training tasks are as plain as the others. */
  public static Config unaugmented(Config config) {
    return config.without(AUGMENT.name());
  }

  /** Returns the config under which pixels stay between 0 and 1, for a person to look at. */
  public static Config unnormalized(Config config) {
    return config.without(MEAN.name()).without(DEVIATION.name());
  }

  /** Asks a data set of images for the shape, the augmentation and the normalisation. */
  static void request(Settings settings, Preprocessing preprocessing, Tasksets.Builder builder) {
    Extent extent = preprocessing.extent();
    builder.imageSize(extent.height(), extent.width()).channels(settings.get(CHANNELS));
    settings.find(RESIZE).ifPresent(builder::resize);
    Optional<List<String>> changes = settings.find(AUGMENT).filter(words -> !words.equals(NONE));
    changes.ifPresent(
        words ->
            builder.augment(
                words.stream()
                    .map(word -> Augmentation.valueOf(word.toUpperCase(Locale.ROOT)))
                    .toArray(Augmentation[]::new)));

    if (!preprocessing.mean().isEmpty()) {
      builder.normalize(preprocessing.mean(), preprocessing.deviation());
    }
  }
}
