package org.maml4j.formats.internal.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.function.Predicate;

/**
 * Some files of a folder or of a zip, by relative names with forward slashes and composed accents.
 */
public sealed interface FileTree extends AutoCloseable permits FolderTree, ZipTree {
  /**
   * Opens a folder or a zip; the exception's message says what else the path turned out to be.
   *
   * @param wanted picks files by their relative names; clutter is never offered to it
   */
  static FileTree open(Path path, Predicate<String> wanted) throws IOException {

    return Files.isDirectory(path) ? FolderTree.walk(path, wanted) : ZipTree.open(path, wanted);
  }

  /** Evens out how systems spell a path: Windows has backslashes, and macOS loose accents. */
  static String canonical(String path) {
    String name = Normalizer.normalize(path, Normalizer.Form.NFC).replace('\\', '/');
    return name.startsWith("./") ? name.substring(2) : name;
  }

  /** Returns all but the last part of a name, with no slash at its end. */
  static String folderOf(String name) {
    return name.substring(0, Math.max(0, name.lastIndexOf('/')));
  }

  /** Refuses a file that is too large to be read onto the heap. */
  static void requireReadable(long bytes) throws IOException {
    if (bytes > 100 << 20) {
      throw new IOException("it is over the limit of 100 MB");
    }
  }

  /** Returns the folder or the zip. */
  Path path();

  /** Returns a text that changes whenever the files do, and is far cheaper than reading them. */
  String stamp();

  /** Returns the names of the files, in no particular order. */
  List<String> names();

  /**
   * Returns the names of the files that were not wanted, and of folders with a slash after them.
   */
  List<String> others();

  /** Tells whether a name is that of a symbolic link that leads nowhere. */
  default boolean isBrokenLink(String name) {
    return false;
  }

  /** Returns a file's content, on any thread. */
  byte[] read(String name) throws IOException;

  /** Returns a file's whole path, for messages. */
  default String locate(String name) {
    return path() + "/" + name;
  }

  @Override
  void close();
}
