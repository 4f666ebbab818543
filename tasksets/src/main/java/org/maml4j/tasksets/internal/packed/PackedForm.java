package org.maml4j.tasksets.internal.packed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.splits.PublishedClasses;

/** A way to pack a data set's images into a few files: their names, and how they are read. */
public final class PackedForm {
  private static final String SPLIT = "SPLIT";

  /** Torchmeta's, with an array of pixels for each class. */
  public static final PackedForm HDF5_PIXELS = hdf5(false);

  /** Torchmeta's, with a list of image files for each class. */
  public static final PackedForm HDF5_FILES = hdf5(true);

  private final String project;
  private final Reader reader;
  private final List<String> patterns;
  private final Map<Split, List<String>> words;

  /** Lists the classes in one split's files. An exception's message is a clause about the first. */
  @FunctionalInterface
  interface Reader {
    List<PackedClass> classes(List<Path> files, Split split, OpenFiles open) throws IOException;
  }

  private PackedForm(String project, Reader reader, String... patterns) {
    this(
        project,
        reader,
        List.of(patterns),
        Map.of(
            Split.TRAIN,
            List.of("train"),
            Split.VALIDATION,
            List.of("val"),
            Split.TEST,
            List.of("test")));
  }

  private PackedForm(
      String project, Reader reader, List<String> patterns, Map<Split, List<String>> words) {
    this.project = project;
    this.reader = reader;
    this.patterns = patterns;
    this.words = words;
  }

  private static PackedForm hdf5(boolean holdsFiles) {
    return new PackedForm(
        "Torchmeta",
        (files, split, open) -> new Hdf5Classes(files.get(0), open).datasets(holdsFiles),
        "SPLIT_data.hdf5");
  }

  /**
   * Returns the form with a pickled dict for each split.
   *
   * @param pattern the files' name, with {@code SPLIT} for train, val or test
   * @param known each split's class names by label, for files that have none
   */
  public static PackedForm pickles(
      String project, String pattern, Function<Split, Map<Long, String>> known) {
    return new PackedForm(
        project,
        (files, split, open) ->
            PickledDict.read(open.channel(files.get(0))).classes(split, known.apply(split)),
        pattern);
  }

  /**
   * Returns the forms of a split of CIFAR-100. The last three name no splits.
   *
   * @param pickles the pattern of its own pickles' names
   * @param lists the folder of Torchmeta's lists of each split's classes
   */
  public static List<PackedForm> cifar100(String pickles, String lists, PublishedClasses classes) {
    return List.of(
        pickles("MetaOptNet", pickles, classes::numbered),
        new PackedForm(
            "Torchmeta",
            (files, split, open) -> new Hdf5Classes(files.get(0), open).listedIn(files.get(1)),
            "data.hdf5",
            lists + "/SPLIT_labels.json"),
        new PackedForm(
            "Torchmeta",
            (files, split, open) -> new Hdf5Classes(files.get(0), open).bySuperclass(),
            "data.hdf5"),
        new PackedForm(
            "CIFAR-100's Python version",
            (files, split, open) -> Cifar100Archive.packed(files.get(0), open),
            "cifar-100-python.tar.gz"),
        new PackedForm(
            "the same, unpacked",
            (files, split, open) -> Cifar100Archive.unpacked(files, open),
            Cifar100Archive.PARTS.toArray(String[]::new)));
  }

  /**
   * Returns tiered-ImageNet's images with their labels, and the same with lists of synsets first.
   */
  public static List<PackedForm> tiered(String project, String images) {
    String labels = "SPLIT_labels.pkl";
    return List.of(
        new PackedForm(
            project, TieredFiles::classes, images, labels, "class_names.txt", "synsets.txt"),
        new PackedForm(project, TieredFiles::classes, images, labels));
  }

  /** Returns the same with other words for a split in the files' names. */
  public PackedForm calling(Split split, String... others) {
    Map<Split, List<String>> all = new EnumMap<>(words);
    all.put(split, List.of(others));
    return new PackedForm(project, reader, patterns, all);
  }

  Reader reader() {
    return reader;
  }

  /** Tells whether each split has files of its own. */
  boolean namesSplits() {
    return patterns.stream().anyMatch(pattern -> pattern.contains(SPLIT));
  }

  private List<String> names(String pattern, Split split) {
    return Objects.requireNonNull(words.get(split)).stream()
        .map(word -> pattern.replace(SPLIT, word))
        .distinct()
        .toList();
  }

  /** Returns the files' names and the project that publishes them, for messages. */
  public String summary() {
    String splits = "{" + names(SPLIT, Split.TRAIN).get(0) + ",val,test}";
    return String.join(", ", patterns).replace(SPLIT, splits) + " (" + project + ")";
  }

  /** Returns the files of each split that is whole in a place: a folder, or the form's one file. */
  public Map<Split, List<Path>> filesIn(Path place) {
    Map<Split, List<Path>> files = new EnumMap<>(Split.class);
    for (Split split : Split.values()) {
      List<Path> found =
          patterns.stream()
              .flatMap(pattern -> find(place, names(pattern, split)).stream())
              .toList();
      if (found.size() == patterns.size()) {
        files.put(split, found);
      }
    }
    return files;
  }

  /** Returns the files that a folder lacks, if it has the images of any split. */
  public List<String> lackingIn(Path folder) {
    if (Stream.of(Split.values())
        .allMatch(split -> find(folder, names(patterns.get(0), split)).isEmpty())) {
      return List.of();
    }
    return Stream.of(Split.values())
        .flatMap(split -> patterns.stream().map(pattern -> names(pattern, split)))
        .filter(names -> find(folder, names).isEmpty())
        .map(names -> String.join(" or ", names))
        .distinct()
        .toList();
  }

  private static Optional<Path> find(Path place, List<String> names) {
    return names.stream()
        .map(
            name ->
                Files.isRegularFile(place) && place.endsWith(name) ? place : place.resolve(name))
        .filter(Files::isRegularFile)
        .findFirst();
  }
}
