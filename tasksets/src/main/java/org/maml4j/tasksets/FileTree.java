package org.maml4j.tasksets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files of a folder or of a zip, by relative names with forward slashes. */
sealed interface FileTree extends AutoCloseable permits FolderTree, ZipTree {
  /** Opens a folder or a zip; the exception's message says what else the path turned out to be. */
  static FileTree open(Path path) throws IOException {
    return Files.isDirectory(path) ? FolderTree.walk(path) : ZipTree.open(path);
  }

  /** Tells whether a name is, or lies in, what an operating system leaves behind. */
  static boolean isClutter(String name) {
    for (String part : name.split("/", -1)) {
      if ((part.startsWith(".") && !part.equals(".")) || part.equals("__MACOSX")) {
        return true;
      }
    }
    return false;
  }

  Path path();

  /** Returns a text that changes whenever the files do, and is far cheaper than reading them. */
  String stamp();

  /** Returns the names of the files, in no particular order and without clutter. */
  List<String> names();

  /** Returns a file's content, on any thread. */
  byte[] read(String name) throws IOException;

  @Override
  void close();
}
