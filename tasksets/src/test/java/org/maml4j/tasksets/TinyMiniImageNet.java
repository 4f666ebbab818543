package org.maml4j.tasksets;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The files that {@code make_mini_imagenet_files.py} wrote: 7 classes of 4 images of 12 x 12. */
public final class TinyMiniImageNet {
  private static final Map<String, byte[]> FILES = unzip("/mini-imagenet.zip");

  private TinyMiniImageNet() {}

  public static byte[] file(String name) {
    return FILES.get(name).clone();
  }

  /** Writes one form's files into a folder, and returns the folder. */
  static Path write(String form, Path folder) throws IOException {
    return write(FILES, form, folder);
  }

  static Path write(Map<String, byte[]> files, String form, Path folder) throws IOException {
    for (String name : files.keySet()) {
      if (name.startsWith(form + "/")) {
        Path file = folder.resolve(name.substring(form.length() + 1));
        Files.createDirectories(file.getParent());
        Files.write(file, files.get(name));
      }
    }
    return folder;
  }

  static Map<String, byte[]> unzip(String resource) {
    Map<String, byte[]> files = new TreeMap<>();
    try (ZipInputStream zip =
        new ZipInputStream(TinyMiniImageNet.class.getResourceAsStream(resource))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        files.put(entry.getName(), zip.readAllBytes());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }
}
