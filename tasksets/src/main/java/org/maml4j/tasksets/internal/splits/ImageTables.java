package org.maml4j.tasksets.internal.splits;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.pictures.Pictures;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.splits.SplitFile.Line;

/** Makes classes of the images that each split's CSV labels. */
final class ImageTables {
  private static final Pattern FROM_ELSEWHERE = Pattern.compile("(/|[A-Za-z]:/|\\.\\./).*");

  private final PathIndex images = new PathIndex();
  private final SortedMap<String, Labelled> classes = new TreeMap<>();
  private final Map<String, String> labels = new HashMap<>();

  /** A class, and the line that first named it. */
  private record Labelled(Split split, String place, SortedSet<String> files) {}

  private ImageTables() {}

  static List<FileClass> follow(
      Map<Split, SplitFile> files, List<String> images, Consumer<String> warn) {
    ImageTables tables = new ImageTables();
    images.forEach(tables.images::add);
    files.forEach(tables::read);
    List<String> unlisted =
        images.stream().filter(image -> !tables.labels.containsKey(image)).toList();
    if (!unlisted.isEmpty()) {
      warn.accept(
          "Images that no split's file names are left out: %s, such as %s."
              .formatted(unlisted.size(), unlisted.get(0)));
    }
    return tables.classes.entrySet().stream()
        .map(
            e -> new FileClass(e.getKey(), e.getValue().split(), List.copyOf(e.getValue().files())))
        .toList();
  }

  private void read(Split split, SplitFile file) {
    if (!file.labelsImages() && !file.lines().isEmpty()) {
      throw new InputException(
          file.path()
              + " has no columns of files and labels, but another split's file has. Give it the"
              + " header filename,label, or remove it.");
    }
    for (Line line : file.lines()) {
      if (line.image().isEmpty() || line.label().isEmpty()) {
        throw new InputException(
            "There is no %s on %s. Complete the line, or remove it."
                .formatted(line.image().isEmpty() ? "file name" : "label", file.at(line)));
      }
      Labelled labelled =
          classes.computeIfAbsent(
              line.label(),
              unused -> new Labelled(split, file.at(line), new TreeSet<>(byFileName())));
      if (labelled.split() != split) {
        throw SplitFiles.inTwoSplits(line.label(), labelled.place(), file.at(line));
      }
      String image = find(file, line);
      String earlier = labels.putIfAbsent(image, line.label());
      if (earlier != null && !earlier.equals(line.label())) {
        throw new InputException(
            "%s is labelled \"%s\" on %s, but \"%s\" before. Keep one of the labels."
                .formatted(line.image(), line.label(), file.at(line), earlier));
      }
      labelled.files().add(image);
    }
  }

  private static Comparator<String> byFileName() {
    return Comparator.comparing((String path) -> path.substring(path.lastIndexOf('/') + 1))
        .thenComparing(Comparator.naturalOrder());
  }

  /** Returns the image's name in the tree. One that is absent is reported with the unreadable. */
  private String find(SplitFile file, Line line) {
    String name = line.image();
    String stem = file.name().substring(file.name().lastIndexOf('/') + 1, file.name().length() - 4);
    // The narrowest first: every class folder may hold a 001.png.
    List<String> found =
        Stream.of(line.label() + "/", stem + "/", "images/", "")
            .map(folder -> images.endingIn(folder + name))
            .filter(paths -> !paths.isEmpty())
            .findFirst()
            .orElseGet(() -> fromElsewhere(name));
    if (found.size() > 1 && !found.contains(name)) {
      throw new InputException(
          "%s, on %s, could be %s or %s. Write more of its path."
              .formatted(name, file.at(line), found.get(0), found.get(1)));
    }
    if (found.isEmpty() && !Pictures.isImageName(name)) {
      throw new InputException(
          "\"%s\", on %s, is no image's name. Write it with its extension, or remove the line."
              .formatted(name, file.at(line)));
    }
    return found.size() == 1 ? found.get(0) : name;
  }

  /** Finds a path that starts outside the tree, as on the machine where the table was made. */
  private List<String> fromElsewhere(String path) {
    int slash = FROM_ELSEWHERE.matcher(path).matches() ? path.indexOf('/') : -1;
    for (; slash >= 0; slash = path.indexOf('/', slash + 1)) {
      List<String> found = images.endingIn(path.substring(slash + 1));
      if (!found.isEmpty()) {
        return found;
      }
    }
    return List.of();
  }
}
