package org.maml4j.experiments.internal.uses;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.FolderTree;
import org.maml4j.formats.internal.pictures.Pictures;

/**
 * What a folder and those inside it hold, in the order of their names, without what operating
 * systems leave behind.
 *
 * @param folders by their paths from the root
 * @param others the files that are not named like images
 */
public record ImageFiles(Map<String, Path> folders, List<Path> images, List<Path> others) {
  private static final int MOST_NAMED = 10;

  /** Replaces each folder among some paths by its images. A file counts whatever its name. */
  public static List<Path> expand(List<Path> paths, Consumer<String> warn) {
    List<Path> images = new ArrayList<>();
    for (Path path : paths) {
      if (Files.isDirectory(path)) {
        ImageFiles found = under(path);
        if (found.images.isEmpty()) {
          throw new InputException(
              "%s holds no image. Give %s files, or a folder of them."
                  .formatted(path, Pictures.FORMATS));
        }
        found.warnOfOthers(warn);
        images.addAll(found.images);
      } else {
        images.add(path);
      }
    }
    return images;
  }

  static ImageFiles under(Path root) {
    try (FolderTree tree = FolderTree.walk(root, name -> true)) {
      ImageFiles found =
          new ImageFiles(sorted(tree.folders()), new ArrayList<>(), new ArrayList<>());
      sorted(tree.files())
          .forEach(
              (name, file) -> (Pictures.isImageName(name) ? found.images : found.others).add(file));
      return found;
    } catch (IOException e) {
      throw new InputException(
          "The folder %s cannot be listed: %s. Repair it.".formatted(root, Causes.of(e)), e);
    }
  }

  /** A slash sorts before any other sign, so that a folder's content follows it at once. */
  private static Map<String, Path> sorted(Map<String, Path> paths) {
    Map<String, Path> sorted = new TreeMap<>(Comparator.comparing(name -> name.replace('/', '\0')));
    sorted.putAll(paths);
    return sorted;
  }

  void warnOfOthers(Consumer<String> warn) {
    Map<Boolean, List<Path>> present =
        others.stream().collect(Collectors.partitioningBy(Files::exists));
    warnOf("Links that lead nowhere", present.getOrDefault(false, List.of()), warn);
    warnOf("Files that are not " + Pictures.FORMATS, present.getOrDefault(true, List.of()), warn);
  }

  static void warnOf(String what, List<Path> leftOut, Consumer<String> warn) {
    if (!leftOut.isEmpty()) {
      int more = leftOut.size() - MOST_NAMED;
      warn.accept(
          "%s are left out: %s%s."
              .formatted(
                  what,
                  leftOut.stream()
                      .limit(MOST_NAMED)
                      .map(Path::toString)
                      .collect(Collectors.joining(", ")),
                  more > 0 ? " and " + more + " more" : ""));
    }
  }
}
