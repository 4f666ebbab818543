package org.maml4j.tasksets;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A folder's files, through symbolic links too. The stamp covers their names, sizes and times. */
record FolderTree(Path path, String stamp, List<String> names) implements FileTree {
  static FolderTree walk(Path root) throws IOException {
    List<String> names = new ArrayList<>();
    Fingerprint stamp = new Fingerprint();
    int prefix = root.toString().length() + 1;
    Files.walkFileTree(
        root,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String name = file.toString().substring(prefix).replace(File.separatorChar, '/');
            if (attributes.isRegularFile() && !FileTree.isClutter(name)) {
              names.add(name);
              stamp
                  .add(name)
                  .add(attributes.size())
                  .add(attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS));
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return new FolderTree(root, stamp.hex(), names);
  }

  @Override
  public byte[] read(String name) throws IOException {
    return Files.readAllBytes(path.resolve(name));
  }

  @Override
  public void close() {}
}
