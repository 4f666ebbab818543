package org.maml4j.formats.internal.files;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A folder's files, through symbolic links too. The stamp covers their names, their {@link
 * FileStamp}s, and whether they may be read.
 *
 * @param files the paths as they were listed: under {@code LANG=C} no text leads back to them
 * @param folders all below the root, empty ones too
 * @param unwanted the other files
 */
public record FolderTree(
    Path path,
    String stamp,
    Map<String, Path> files,
    Map<String, Path> folders,
    Map<String, Path> unwanted)
    implements FileTree {
  /** Lists a folder, without clutter, and without links that lead back to a folder above. */
  public static FolderTree walk(Path root, Predicate<String> wanted) throws IOException {
    Walk walk = new Walk(wanted);
    Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, walk);
    return new FolderTree(root, walk.stamp.hex(), walk.files, walk.folders, walk.unwanted);
  }

  /** Returns a path's last part, whatever the locale: its URI spells out the bytes on disk. */
  private static String nameOf(Path path) {
    String name = String.valueOf(path.getFileName());
    if (name.chars().allMatch(sign -> sign < 128 && sign != '?')) {
      return name;
    }
    String[] parts = path.toUri().toASCIIString().replace("+", "%2B").split("/", 0);
    String bytes = URLDecoder.decode(parts[parts.length - 1], StandardCharsets.ISO_8859_1);
    return FileTree.canonical(Text.decode(bytes.getBytes(StandardCharsets.ISO_8859_1)));
  }

  private static final class Walk extends SimpleFileVisitor<Path> {
    private final Map<String, Path> files = new HashMap<>();
    private final Map<String, Path> folders = new HashMap<>();
    private final Map<String, Path> unwanted = new HashMap<>();
    private final Fingerprint stamp = new Fingerprint();
    private final Deque<String> prefixes = new ArrayDeque<>();
    private final Predicate<String> wanted;

    Walk(Predicate<String> wanted) {
      this.wanted = wanted;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      if (prefixes.isEmpty()) {
        prefixes.push("");
      } else if (Clutter.includes(nameOf(folder))) {
        return FileVisitResult.SKIP_SUBTREE;
      } else {
        String name = prefixes.element() + nameOf(folder);
        folders.put(name, folder);
        prefixes.push(name + "/");
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path folder, IOException failure) throws IOException {
      prefixes.pop();
      return super.postVisitDirectory(folder, failure);
    }

    /** A link that leads nowhere is kept, so that it is reported as an unreadable image. */
    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
      String name = prefixes.element() + nameOf(file);
      if (!attributes.isOther() && !Clutter.includes(name) && wanted.test(name)) {
        if (files.put(name, file) != null) {
          throw new IOException(
              "two files are named " + name + ", with their accents encoded differently");
        }
        stamp.add(name).add(Files.isReadable(file) ? FileStamp.of(file) : "unreadable");
      } else if (!Clutter.includes(name)) {
        unwanted.put(name, file);
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
      if (prefixes.isEmpty()) {
        throw failure;
      }
      if (failure instanceof FileSystemLoopException || Clutter.includes(nameOf(file))) {
        return FileVisitResult.CONTINUE;
      }
      throw new IOException(Causes.of(failure) + " for " + file, failure);
    }
  }

  @Override
  public List<String> names() {
    return List.copyOf(files.keySet());
  }

  @Override
  public List<String> others() {
    return Stream.concat(
            unwanted.keySet().stream(), folders.keySet().stream().map(name -> name + "/"))
        .toList();
  }

  @Override
  public boolean isBrokenLink(String name) {
    Path file = unwanted.getOrDefault(name, files.get(name));
    return file != null && !Files.exists(file);
  }

  @Override
  public byte[] read(String name) throws IOException {
    Path file = files.get(name);
    if (file == null) {
      throw new IOException("there is no such image");
    }
    FileTree.requireReadable(Files.size(file));
    return Files.readAllBytes(file);
  }

  @Override
  public void close() {}
}
