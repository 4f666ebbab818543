package org.maml4j.tasksets.internal.datasets;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageIndex;
import org.maml4j.tasksets.internal.images.ImageIndex.ImageClass;
import org.maml4j.tasksets.internal.images.ImageSource;

/** Lists, checks and decodes Omniglot's files, which end in {@code alphabet/character/*.png}. */
final class OmniglotDrawings {
  static final String REMEDY = "Replace it with a whole copy, or delete it to have it downloaded.";

  private OmniglotDrawings() {}

  private record Drawing(FileTree tree, String name) {
    /** Returns the resized drawing with its ink light and its paper 0. */
    Picture decode(ImageFormat format) {
      try {
        return format.lightOnDark(format.decode(tree.read(name), name));
      } catch (IOException | InputException e) {
        String cause = e instanceof IOException ? " (" + Causes.of(e) + ")" : "";
        throw new InputException(
            tree.path() + " is damaged: " + name + " is not a readable PNG" + cause + ". " + REMEDY,
            e);
      }
    }
  }

  /** Returns the drawings by the sorted names of their characters, then of their files. */
  static ImageSource list(
      Map<Omniglot.Part, FileTree> trees, int drawingsEach, ImageFormat format) {
    SortedMap<String, List<Drawing>> all = new TreeMap<>();
    trees.forEach(
        (part, tree) -> {
          SortedMap<String, List<Drawing>> characters = characters(tree);
          requireWhole(tree, characters, part.characters(), drawingsEach);
          characters.forEach(
              (name, drawings) -> {
                if (all.put(name, drawings) != null) {
                  throw new InputException(
                      tree.path()
                          + " repeats the character "
                          + name
                          + " of Omniglot's other part. "
                          + REMEDY);
                }
              });
        });
    List<ImageClass> classes =
        all.keySet().stream().map(name -> new ImageClass(name, drawingsEach)).toList();
    List<Drawing> drawings = all.values().stream().flatMap(List::stream).toList();
    return new ImageSource(
        "Decoding omniglot", new ImageIndex(format, classes), i -> drawings.get(i).decode(format));
  }

  private static SortedMap<String, List<Drawing>> characters(FileTree tree) {
    SortedMap<String, List<Drawing>> characters = new TreeMap<>();
    for (String name : tree.names()) {
      String[] parts = name.split("/", -1);
      if (parts.length >= 3 && name.toLowerCase(Locale.ROOT).endsWith(".png")) {
        String character = parts[parts.length - 3] + "/" + parts[parts.length - 2];
        characters
            .computeIfAbsent(character, key -> new ArrayList<>())
            .add(new Drawing(tree, name));
      }
    }
    characters.values().forEach(drawings -> drawings.sort(Comparator.comparing(Drawing::name)));
    return characters;
  }

  private static void requireWhole(
      FileTree tree, Map<String, List<Drawing>> characters, int expected, int drawingsEach) {
    if (characters.size() != expected) {
      throw miscounted(tree, "it", characters.size(), "characters", expected);
    }
    characters.forEach(
        (name, drawings) -> {
          if (drawings.size() != drawingsEach) {
            throw miscounted(tree, name, drawings.size(), "drawings", drawingsEach);
          }
        });
  }

  private static InputException miscounted(
      FileTree tree, String holder, int found, String things, int expected) {
    return new InputException(
        String.format(
            Locale.ROOT,
            "%s is %s: %s has %d %s instead of %d. %s",
            tree.path(),
            found < expected ? "incomplete" : "not Omniglot as published",
            holder,
            found,
            things,
            expected,
            REMEDY));
  }
}
