package org.maml4j.tasksets.internal.splits;

import java.util.HashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.formats.internal.pictures.Pictures;

/** Finds what lies among a data set's images, may be meant as data, and is not read. */
public final class LeftOut {
  private static final int MOST_NAMED = 10;

  /** Notes, labels, code and archives, which nobody takes for images. */
  private static final Pattern NOTES =
      Pattern.compile(
          "(?i).*(\\.(txt|md|rst|csv|tsv|xlsx?|json|xml|xmp|ya?ml|html?|log|ini|db|py|ipynb|sh|m|zip|gz|tar)"
              + "|readme|licen[cs]e)");

  private LeftOut() {}

  /** Warns of links that lead nowhere, folders without an image, and files of unknown formats. */
  public static void report(FileTree tree, Consumer<String> warn) {
    Set<String> withData = new HashSet<>(Set.of(""));
    Set<String> withImages = new HashSet<>();
    for (String name : tree.names()) {
      String folder = FileTree.folderOf(name);
      if (Pictures.isImageName(name)) {
        withImages.add(folder);
      }
      while (withData.add(folder)) {
        folder = FileTree.folderOf(folder);
      }
    }
    Set<String> withClasses =
        withImages.stream().map(FileTree::folderOf).collect(Collectors.toSet());
    SortedSet<String> links = new TreeSet<>();
    SortedSet<String> folders = new TreeSet<>();
    SortedSet<String> files = new TreeSet<>();
    for (String name : tree.others()) {
      String folder = FileTree.folderOf(name);
      boolean unknown = !name.endsWith("/") && !NOTES.matcher(name).matches();
      if (tree.isBrokenLink(name)) {
        links.add(name);
      } else if (!withData.contains(folder)) {
        while (!withData.contains(FileTree.folderOf(folder))) {
          folder = FileTree.folderOf(folder);
        }
        if (unknown || withClasses.contains(FileTree.folderOf(folder))) {
          folders.add(folder);
        }
      } else if (unknown && withImages.contains(folder)) {
        files.add(name);
      }
    }
    String convert = "Only " + Pictures.FORMATS + " files with their usual extensions are read.";
    report(tree, "Links that lead nowhere", links, "Repair or remove them.", warn);
    report(tree, "Folders without a readable image", folders, convert, warn);
    report(tree, "Files of unknown formats", files, convert, warn);
  }

  private static void report(
      FileTree tree, String what, Set<String> names, String remedy, Consumer<String> warn) {
    if (!names.isEmpty()) {
      int more = names.size() - MOST_NAMED;
      warn.accept(
          "%s are left out of %s: %s%s. %s"
              .formatted(
                  what,
                  tree.path(),
                  names.stream().limit(MOST_NAMED).collect(Collectors.joining(", ")),
                  more > 0 ? " and " + more + " more" : "",
                  remedy));
    }
  }
}
