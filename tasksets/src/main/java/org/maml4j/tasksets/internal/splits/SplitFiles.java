package org.maml4j.tasksets.internal.splits;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.formats.internal.pictures.Pictures;
import org.maml4j.tasksets.Split;

/** Finds files such as {@code train.csv} and {@code val.txt}, and follows them. */
public final class SplitFiles {
  private static final Pattern NAME = Pattern.compile("(?i)(?:.*/)?([^/]+)\\.(?:csv|tsv|txt)");

  /** The published splits of CIFAR-FS and mini-ImageNet, whose archives may hold others too. */
  private static final Pattern PUBLISHED = Pattern.compile("(?i)(.*/)?(bertinetto|ravi[^/]*)");

  private SplitFiles() {}

  /** Tells whether a file can be part of a data set: an image, or a split's list. */
  public static boolean isData(String name) {
    return Pictures.isImageName(name) || splitOf(name).isPresent();
  }

  /** Returns the split that a file's name says it lists. */
  public static Optional<Split> splitOf(String name) {
    Matcher matcher = NAME.matcher(name);
    return matcher.matches() ? ClassSplit.named(matcher.group(1)) : Optional.empty();
  }

  /** Returns the files to follow: those of the one folder that has the most to say. */
  public static Map<Split, String> in(FileTree tree) {
    Map<String, Map<Split, String>> folders = new TreeMap<>();
    for (String name : tree.names()) {
      splitOf(name)
          .ifPresent(
              split ->
                  folders
                      .computeIfAbsent(FileTree.folderOf(name), key -> new EnumMap<>(Split.class))
                      .merge(split, name, SplitFiles::preferred));
    }
    if (folders.values().stream().anyMatch(files -> files.size() > 1)) {
      folders.values().removeIf(files -> files.size() == 1);
    } else if (folders.size() > 1) {
      return Map.of();
    }
    if (folders.keySet().stream().anyMatch(PUBLISHED.asMatchPredicate())) {
      folders.keySet().removeIf(PUBLISHED.asMatchPredicate().negate());
    }
    if (folders.size() > 1) {
      throw new InputException(
          "%s has split lists in several folders: %s. Keep one set, and move the others away."
              .formatted(
                  tree.path(),
                  String.join(", ", folders.keySet().stream().map(tree::locate).toList())));
    }
    return folders.values().stream().findFirst().orElse(Map.of());
  }

  /** A CSV says more than a list, and sorts before it. */
  private static String preferred(String one, String other) {
    return String.CASE_INSENSITIVE_ORDER.compare(one, other) <= 0 ? one : other;
  }

  /** Returns the classes as the tree's split files give them, or else as its folders do. */
  public static List<FileClass> classes(FileTree tree, List<String> images, Consumer<String> warn) {
    Map<Split, SplitFile> files = new EnumMap<>(Split.class);
    in(tree).forEach((split, name) -> files.put(split, SplitFile.read(tree, name)));
    files.values().stream()
        .filter(file -> file.lines().isEmpty())
        .forEach(file -> warn.accept(file.path() + " lists nothing."));
    List<SplitFile> tables = files.values().stream().filter(SplitFile::labelsImages).toList();
    if (files.size() > 1 || (files.containsKey(Split.TRAIN) && !tables.isEmpty())) {
      if (tables.isEmpty()) {
        return ClassFolders.unwrapped(
            ClassLists.follow(files, ClassFolders.of(tree, images, warn), warn));
      }
      return ImageTables.follow(files, images, warn);
    }
    List<String> unused = new ArrayList<>(tree.names());
    unused.removeIf(name -> splitOf(name).isEmpty());
    unused.stream()
        .min(Comparator.naturalOrder())
        .ifPresent(
            name ->
                warn.accept(
                    tree.locate(name) + " is ignored, as no other split's list lies beside it."));
    return ClassFolders.unwrapped(ClassFolders.of(tree, images, warn));
  }

  /** Returns the split, other than training, that is the only one with a folder or a file. */
  public static Optional<Split> lone(FileTree tree, List<String> images) {
    Set<Split> listed = in(tree).keySet();
    if (listed.size() > 1 || listed.contains(Split.TRAIN)) {
      return Optional.empty();
    }
    return listed.stream()
        .filter(split -> ClassFolders.splits(tree, images).isEmpty())
        .findFirst()
        .or(() -> ClassFolders.lone(images))
        .filter(split -> split != Split.TRAIN);
  }

  /** Returns the classes of a {@link #lone} split, all in that split. */
  public static List<FileClass> classesOf(
      Split lone, FileTree tree, List<String> images, Consumer<String> warn) {
    String name = in(tree).get(lone);
    if (name == null) {
      return classes(tree, images, warn).stream().map(each -> each.in(lone)).toList();
    }
    SplitFile file = SplitFile.read(tree, name);
    return file.labelsImages()
        ? ImageTables.follow(Map.of(lone, file), images, warn)
        : ClassFolders.unwrapped(
            ClassLists.follow(Map.of(lone, file), ClassFolders.of(tree, images, warn), warn));
  }

  /** Returns the error for a class that two files claim. */
  static InputException inTwoSplits(String name, String one, String other) {
    return new InputException(
        ("Class \"%s\" is in two splits: %s and %s. Few-shot tasks are tested on classes that were"
                + " not trained on, so keep it in one.")
            .formatted(name, one, other));
  }
}
