package org.maml4j.tasksets.internal.splits;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.formats.internal.pictures.Pictures;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.splits.SplitFile.Line;

/** Puts class folders into the splits whose lists name them, or name a folder above them. */
final class ClassLists {
  private static final int MOST_TITLE_LINES = 3;

  /** Omniglot's lists name each character once for each turn. */
  private static final Pattern SUFFIX = Pattern.compile("/(rot\\d{3})?$");

  private final PathIndex folders = new PathIndex();
  private final Map<String, List<FileClass>> below = new HashMap<>();
  private final Map<String, Claim> claims = new HashMap<>();

  private record Claim(Split split, String place) {}

  private ClassLists(List<FileClass> classes) {
    for (FileClass each : classes) {
      for (String name = each.name(); !name.isEmpty(); name = FileTree.folderOf(name)) {
        below.computeIfAbsent(name, unused -> new ArrayList<>()).add(each);
      }
    }
    below.keySet().stream().sorted().forEach(folders::add);
  }

  static List<FileClass> follow(
      Map<Split, SplitFile> files, List<FileClass> classes, Consumer<String> warn) {
    ClassLists lists = new ClassLists(classes);
    files.forEach((split, file) -> lists.read(split, file, warn));
    List<FileClass> listed = new ArrayList<>();
    List<String> unlisted = new ArrayList<>();
    for (FileClass each : classes) {
      Claim claim = lists.claims.get(each.name());
      if (claim == null) {
        unlisted.add(each.name());
      } else {
        listed.add(each.in(claim.split()));
      }
    }
    if (!unlisted.isEmpty()) {
      warn.accept(
          "Class folders that no split list names are left out: %s, such as \"%s\"."
              .formatted(unlisted.size(), unlisted.get(0)));
    }
    return listed;
  }

  private void read(Split split, SplitFile file, Consumer<String> warn) {
    List<Line> titles = new ArrayList<>();
    boolean hasBegun = false;
    for (Line line : file.lines()) {
      List<String> found = find(line.label());
      if (found.size() > 1) {
        throw new InputException(
            "\"%s\", on %s, could be %s or %s. Write more of the folder's path."
                .formatted(line.label(), file.at(line), found.get(0), found.get(1)));
      } else if (found.size() == 1) {
        hasBegun = true;
        claim(found.get(0), new Claim(split, file.at(line)));
      } else if (!line.label().startsWith("#")) {
        if (hasBegun || titles.size() == MOST_TITLE_LINES) {
          throw unknown(file, line);
        }
        titles.add(line);
      }
    }
    for (Line title : titles) {
      if (!hasBegun) {
        throw unknown(file, title);
      }
      warn.accept(
          "\"%s\", on %s, is no class folder, so it is taken for a title."
              .formatted(title.label(), file.at(title)));
    }
  }

  private List<String> find(String entry) {
    List<String> found = folders.endingIn(entry);
    if (found.isEmpty()) {
      String folder =
          Pictures.isImageName(entry)
              ? FileTree.folderOf(entry)
              : SUFFIX.matcher(entry).replaceFirst("");
      found = folders.endingIn(folder);
    }
    return found.contains(entry) ? List.of(entry) : found;
  }

  private void claim(String folder, Claim claim) {
    for (FileClass each : below.getOrDefault(folder, List.of())) {
      Claim earlier = claims.putIfAbsent(each.name(), claim);
      if (earlier != null && earlier.split() != claim.split()) {
        throw SplitFiles.inTwoSplits(each.name(), earlier.place(), claim.place());
      }
    }
  }

  private static InputException unknown(SplitFile file, Line line) {
    return new InputException(
        ("\"%s\", on %s, is no folder with images. Correct the line or add the folder. A list has"
                + " one class a line, and a CSV has the header filename,label.")
            .formatted(line.label(), file.at(line)));
  }
}
