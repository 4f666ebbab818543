package org.maml4j.tasksets.internal.images;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/**
 * What a run of images holds. Images are numbered from 0, class after class.
 *
 * @param files each image's path within the data set, where it has one; may be empty
 * @param skipped the images that were left out
 * @param warnings what else of the source was left out
 */
public record ImageIndex(
    ImageFormat format,
    List<ImageClass> classes,
    List<String> files,
    List<Skipped> skipped,
    List<String> warnings) {

  /** Lists images that come from no files. */
  public ImageIndex(ImageFormat format, List<ImageClass> classes) {
    this(format, classes, List.of(), List.of(), List.of());
  }

  /** A class, how many images it has, and any split and superclass that the data gives it. */
  public record ImageClass(
      String name, int images, @Nullable Split split, @Nullable String parent) {
    /** Takes a class whose split the data does not name. */
    public ImageClass(String name, int images) {
      this(name, images, null, null);
    }

    ImageClass under(String other) {
      return new ImageClass(name, images, split, other.isEmpty() ? null : other);
    }
  }

  /** What is wrong with an image, and the split that the data puts it in, if any. */
  public record Skipped(String fault, @Nullable Split split) {}

  /** Counts the images of all classes. */
  public int images() {
    return classes.stream().mapToInt(ImageClass::images).sum();
  }

  long bytes() {
    return (long) images() * format.bytes();
  }

  /**
   * Returns the index that is left without some images, given what is wrong with each number. A
   * class that loses all its images goes too.
   */
  ImageIndex without(Map<Integer, String> faults) {
    List<Skipped> left = new ArrayList<>();
    List<ImageClass> kept = new ArrayList<>();
    int first = 0;
    for (ImageClass each : classes) {
      List<String> own =
          IntStream.range(first, first + each.images())
              .mapToObj(faults::get)
              .filter(Objects::nonNull)
              .toList();
      own.forEach(fault -> left.add(new Skipped(fault, each.split())));
      int lost = own.size();
      if (lost == 0 || lost < each.images()) {
        kept.add(new ImageClass(each.name(), each.images() - lost, each.split(), each.parent()));
      }
      first += each.images();
    }
    List<String> keptFiles =
        IntStream.range(0, files.size())
            .filter(i -> !faults.containsKey(i))
            .mapToObj(files::get)
            .toList();
    return new ImageIndex(format, kept, keptFiles, left, warnings);
  }

  /** Returns the same with one more warning. */
  ImageIndex warning(String text) {
    return new ImageIndex(
        format,
        classes,
        files,
        skipped,
        Stream.concat(warnings.stream(), Stream.of(text)).toList());
  }

  /** Adds what decides the tasks: neither the names of files nor what was skipped does. */
  void addTo(Fingerprint fingerprint) {
    fingerprint.add(format.toString());
    for (ImageClass each : classes) {
      fingerprint.add(each.name()).add(each.images());
      if (each.split() != null) {
        fingerprint.add(ClassSplit.word(each.split()));
      }
      if (each.parent() != null) {
        fingerprint.add(each.parent());
      }
    }
  }
}
