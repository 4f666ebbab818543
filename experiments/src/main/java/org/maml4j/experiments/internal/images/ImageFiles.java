package org.maml4j.experiments.internal.images;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Clutter;
import org.maml4j.formats.internal.pictures.Pictures;

/**
 * What a folder and those inside it hold, in the order of their names, without what operating
 * systems leave behind.
 *
 * @param others the files that are not named like images
 */
public record ImageFiles(List<Path> folders, List<Path> images, List<Path> others) {
  static final String FORMATS = "PNG, JPEG, BMP or GIF";

  /** Replaces each folder among some paths by its images. A file counts whatever its name. */
  public static List<Path> expand(List<Path> paths, Consumer<String> warn) {
    List<Path> images = new ArrayList<>();
    for (Path path : paths) {
      if (Files.isDirectory(path)) {
        ImageFiles found = under(path);
        if (found.images.isEmpty()) {
          throw new InputException(
              "%s holds no image. Give %s files, or a folder of them.".formatted(path, FORMATS));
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
    ImageFiles found = new ImageFiles(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    found.add(root, new HashSet<>());
    return found;
  }

  /** Follows links, but not those that lead back to a folder above. */
  private void add(Path folder, Set<Path> above) {
    List<Map.Entry<String, Path>> entries = new ArrayList<>();
    Path real;
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
      real = folder.toRealPath();
      listing.forEach(entry -> entries.add(Map.entry(name(entry), entry)));
    } catch (IOException | DirectoryIteratorException e) {
      throw new InputException(
          "The folder %s cannot be listed. Check that you may read it.".formatted(folder), e);
    }
    if (!above.add(real)) {
      return;
    }
    entries.removeIf(entry -> Clutter.includes(entry.getKey()));
    entries.sort(Map.Entry.comparingByKey());
    for (Map.Entry<String, Path> entry : entries) {
      Path path = entry.getValue();
      if (Files.isDirectory(path)) {
        folders.add(path);
        add(path, above);
      } else {
        (Pictures.isImageName(entry.getKey()) ? images : others).add(path);
      }
    }
    above.remove(real);
  }

  /** Returns a path's last name. Its URI keeps the accents that an ASCII locale would lose. */
  static String name(Path path) {
    String whole = path.toUri().getPath().replaceFirst("/$", "");
    return whole.substring(whole.lastIndexOf('/') + 1);
  }

  void warnOfOthers(Consumer<String> warn) {
    if (!others.isEmpty()) {
      warn.accept(
          "Files that are not %s are left out: %s%s."
              .formatted(
                  FORMATS,
                  others.get(0),
                  others.size() > 1 ? " and " + (others.size() - 1) + " more" : ""));
    }
  }
}
