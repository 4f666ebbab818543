package org.maml4j.experiments.internal.uses;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.pictures.Pictures;

/**
 * A folder of labelled images. Each folder in it that holds images itself is a class, which is
 * named by its path from the root.
 *
 * @param labels the classes' names
 * @param targets for each image, the index of its label
 */
public record SupportFolder(Path root, List<String> labels, List<Path> images, PlainArray targets) {
  private static final String LAYOUT =
      "Give a folder that holds a folder of images for each class, such as support/heron/1.jpg.";

  /** Lists the images, of two classes or more. */
  public static SupportFolder read(Path root, Consumer<String> warn) {
    if (!Files.isDirectory(root)) {
      throw new InputException("--support " + root + " is not a folder. " + LAYOUT);
    }
    ImageFiles found = ImageFiles.under(root);
    List<String> labels = new ArrayList<>();
    List<Path> images = new ArrayList<>();
    List<Long> targets = new ArrayList<>();
    List<Path> empty = new ArrayList<>();
    for (Map.Entry<String, Path> named : found.folders().entrySet()) {
      Path folder = named.getValue();
      List<Path> own = found.images().stream().filter(f -> folder.equals(f.getParent())).toList();
      if (!own.isEmpty()) {
        images.addAll(own);
        own.forEach(image -> targets.add((long) labels.size()));
        labels.add(named.getKey());
      } else if (found.images().stream().noneMatch(image -> image.startsWith(folder))) {
        empty.add(folder);
        if (root.equals(folder.getParent())) {
          throw new InputException(
              "The class folder %s holds no %s image. Add some, or remove the folder."
                  .formatted(folder, Pictures.FORMATS));
        }
      }
    }
    for (Path image : found.images()) {
      if (!root.equals(image.getParent()) && !found.folders().containsValue(image.getParent())) {
        throw new InputException(
            "Two folders are named %s, with their accents encoded differently. Merge them, or rename one."
                .formatted(image.getParent()));
      }
    }
    found.warnOfOthers(warn);
    ImageFiles.warnOf("Folders without an image", empty, warn);
    if (labels.size() < 2) {
      throw new InputException(
          "--support %s has %s, but it takes two or more to choose from. %s"
              .formatted(root, labels.isEmpty() ? "no class" : "only one class", LAYOUT));
    }

    if (images.size() < found.images().size()) {
      warn.accept("Images that lie in " + root + " itself have no class, and are not adapted on.");
    }
    long[] indices = targets.stream().mapToLong(Long::longValue).toArray();
    return new SupportFolder(
        root, List.copyOf(labels), images, PlainArray.of(indices, indices.length));
  }
}
