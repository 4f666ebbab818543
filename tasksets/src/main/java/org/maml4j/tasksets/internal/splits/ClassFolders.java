package org.maml4j.tasksets.internal.splits;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.tasksets.Split;

/**
 * Takes each folder that holds images for a class, and the folders above for splits if named so.
 */
public final class ClassFolders {
  private static final Pattern WORD_BREAK = Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Pattern SPLIT_WORD =
      Pattern.compile("(?i)(train(ing)?|val(id(ation)?)?|test(ing)?|eval(uation)?|dev)(set|data)?");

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
              new Parted(
                  folder.substring(0, start), split.get(), undoubled(part, folder.substring(end))));
        }
        start = end;
      }
      return Optional.empty();
    }
  }

  /** Returns a path below a folder without repeats of that folder, which unpacking often adds. */
  private static String undoubled(String folder, String below) {
    String repeat = folder + "/";
    return below.regionMatches(true, 0, repeat, 0, repeat.length())
        ? undoubled(folder, below.substring(repeat.length()))
        : below;
  }

  /** Returns the splits whose folders hold the class folders: none, or at least two. */
  public static Set<Split> splits(FileTree tree, List<String> images) {
    Set<String> folders = byFolder(images).keySet();
    Optional<String> root = splitRoot(tree, folders);
    Set<Split> splits = EnumSet.noneOf(Split.class);
    for (String folder : folders) {
      Parted.of(folder)
          .filter(parts -> root.equals(Optional.of(parts.root())))
          .ifPresent(parts -> splits.add(parts.split()));
    }
    return splits;
  }

  /** Returns the split whose folder holds all class folders, if there is no other beside it. */
  static Optional<Split> lone(List<String> images) {
    List<Optional<Parted>> folders =
        byFolder(images).keySet().stream()
            .filter(folder -> !folder.isEmpty())
            .map(Parted::of)
            .toList();
    Set<Optional<Split>> splits =
        folders.stream().map(folder -> folder.map(Parted::split)).collect(Collectors.toSet());
    return splits.size() == 1 ? splits.iterator().next() : Optional.empty();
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
      refuseUnknownSplits(tree, folders.keySet());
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

  /** Dealing {@code train/heron} and {@code eval/heron} as two classes would test on a seen one. */
  private static void refuseUnknownSplits(FileTree tree, Collection<String> folders) {
    Map<List<String>, String> seen = new HashMap<>();
    for (String folder : folders) {
      for (String above = FileTree.folderOf(folder);
          !above.isEmpty();
          above = FileTree.folderOf(above)) {
        String name = undoubled(lastPart(above), folder.substring(above.length() + 1));
        String sibling =
            seen.putIfAbsent(
                List.of(FileTree.folderOf(above), name.toLowerCase(Locale.ROOT)), above);
        if (sibling != null
            && !sibling.equals(above)
            && (hasSplitWord(sibling) || hasSplitWord(above))) {
          throw new InputException(
              ("%s and %s look like splits, and both hold class \"%s\". Few-shot tasks are tested"
                      + " on classes that were not trained on, so give one of the two as --data-dir"
                      + " to have its classes dealt out, or name them train, val or test and keep"
                      + " each class in one. If they are no splits, rename them.")
                  .formatted(tree.locate(sibling), tree.locate(above), name));
        }
      }
    }
  }

  private static boolean hasSplitWord(String folder) {
    return WORD_BREAK.splitAsStream(lastPart(folder)).anyMatch(SPLIT_WORD.asMatchPredicate());
  }

  private static String lastPart(String folder) {
    return folder.substring(folder.lastIndexOf('/') + 1);
  }

  private static void requireOneSplitEach(FileTree tree, List<FileClass> classes) {
    Map<String, FileClass> seen = new HashMap<>();
    for (FileClass each : classes) {
      FileClass other = seen.put(each.name().toLowerCase(Locale.ROOT), each);
      if (other != null && other.split() != each.split()) {
        throw new InputException(
            ("Class \"%s\" is in two splits: %s and %s. Few-shot tasks are tested on classes that"
                    + " were not trained on, so keep each class in one split, or give one split's"
                    + " folder as --data-dir to have its classes dealt out.")
                .formatted(each.name(), place(tree, other), place(tree, each)));
      } else if (other != null && other.name().equals(each.name())) {
        throw new InputException(
            "Class \"%s\" has two folders: %s and %s. Keep its images in one."
                .formatted(each.name(), place(tree, other), place(tree, each)));
      }
    }
  }

  private static String place(FileTree tree, FileClass each) {
    return tree.locate(FileTree.folderOf(each.files().get(0)));
  }
}
