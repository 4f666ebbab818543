package org.maml4j.tasksets;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.maml4j.InputException;

/**
 * Takes each folder that holds images for a class, and the folders above for splits if named so.
 */
final class ClassFolders {
  private ClassFolders() {}

  /** A folder's name as {@code root + split's folder + "/" + rest}. */
  private record Parted(String root, Split split, String rest) {
    static Optional<Parted> of(String folder) {
      int start = 0;
      for (String part : folder.split("/", -1)) {
        int end = Math.min(start + part.length() + 1, folder.length());
        Optional<Split> split = ClassSplit.named(part);
        if (split.isPresent()) {
          return Optional.of(
              new Parted(folder.substring(0, start), split.get(), folder.substring(end)));
        }
        start = end;
      }
      return Optional.empty();
    }
  }

  /** Tells whether class folders lie in the folders of more than one split. */
  static boolean hasSplits(FileTree tree, List<String> images) {
    return splitRoot(tree, byFolder(images).keySet()).isPresent();
  }

  /** Returns the classes, each named by its folder's path below the splits' folders, if any. */
  static List<FileClass> of(FileTree tree, List<String> images, Consumer<String> warn) {
    SortedMap<String, List<String>> folders = byFolder(images);
    Optional<String> root = splitRoot(tree, folders.keySet());
    List<FileClass> classes = new ArrayList<>();
    List<String> loose = new ArrayList<>();
    if (root.isPresent()) {
      folders.forEach(
          (folder, files) ->
              Parted.of(folder)
                  .filter(parts -> parts.root().equals(root.get()) && !parts.rest().isEmpty())
                  .ifPresentOrElse(
                      parts -> classes.add(new FileClass(parts.rest(), parts.split(), files)),
                      () -> loose.addAll(files)));
      requireOneSplitEach(tree, classes);
    } else {
      // A picture beside the class folders, such as a preview, is no class.
      while (!folders.isEmpty() && holdsTheRest(folders)) {
        loose.addAll(folders.remove(folders.firstKey()));
      }
      folders.forEach((folder, files) -> classes.add(new FileClass(folder, null, files)));
    }
    if (!loose.isEmpty() && !classes.isEmpty()) {
      warn.accept(
          "Images outside the class folders are left out: %s, such as %s."
              .formatted(loose.size(), tree.locate(loose.get(0))));
    }
    return classes;
  }

  /** Drops the leading folders that all names share, so that a wrapping folder changes nothing. */
  static List<FileClass> unwrapped(List<FileClass> classes) {
    String shared = classes.isEmpty() ? "" : FileTree.folderOf(classes.get(0).name());
    for (FileClass each : classes) {
      while (!shared.isEmpty() && !each.name().startsWith(shared + "/")) {
        shared = FileTree.folderOf(shared);
      }
    }
    int cut = shared.isEmpty() ? 0 : shared.length() + 1;
    return classes.stream()
        .map(each -> new FileClass(each.name().substring(cut), each.split(), each.files()))
        .toList();
  }

  private static SortedMap<String, List<String>> byFolder(List<String> images) {
    SortedMap<String, List<String>> folders = new TreeMap<>();
    for (String image : images) {
      folders.computeIfAbsent(FileTree.folderOf(image), unused -> new ArrayList<>()).add(image);
    }
    return folders;
  }

  private static boolean holdsTheRest(SortedMap<String, List<String>> folders) {
    String first = folders.firstKey();
    return first.isEmpty()
        || (folders.size() > 1
            && folders.keySet().stream().skip(1).allMatch(name -> name.startsWith(first + "/")));
  }

  /** Finds where two splits' folders lie. A "train" with no folders in it may be a railway's. */
  private static Optional<String> splitRoot(FileTree tree, Collection<String> folders) {
    Map<String, Set<Split>> splits = new TreeMap<>();
    Set<String> withClasses = new HashSet<>();
    for (String folder : folders) {
      Parted.of(folder)
          .ifPresent(
              parts -> {
                splits
                    .computeIfAbsent(parts.root(), unused -> EnumSet.noneOf(Split.class))
                    .add(parts.split());
                if (!parts.rest().isEmpty()) {
                  withClasses.add(parts.root());
                }
              });
    }
    splits.entrySet().removeIf(e -> e.getValue().size() < 2 || !withClasses.contains(e.getKey()));
    if (splits.size() > 1) {
      throw new InputException(
          "%s has split folders in several places: %s. Give one of them as --data-dir."
              .formatted(
                  tree.path(),
                  String.join(", ", splits.keySet().stream().map(tree::locate).toList())));
    }
    return splits.keySet().stream().findFirst();
  }

  private static void requireOneSplitEach(FileTree tree, List<FileClass> classes) {
    Map<String, String> seen = new TreeMap<>();
    for (FileClass each : classes) {
      String folder = tree.locate(FileTree.folderOf(each.files().get(0)));
      String other = seen.put(each.name(), folder);
      if (other != null) {
        throw new InputException(
            ("Class \"%s\" is in two splits: %s and %s. Few-shot tasks are tested on classes that"
                    + " were not trained on, so keep each class in one split, or give one split's"
                    + " folder as --data-dir to have its classes dealt out.")
                .formatted(each.name(), other, folder));
      }
    }
  }
}
