package org.maml4j.formats.internal.files;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A zip's files. The stamp covers the zip's time and its files' names and checksums. */
record ZipTree(
    Path path, String stamp, ZipFile zip, Map<String, ZipEntry> entries, List<String> others)
    implements FileTree {

  static ZipTree open(Path path, Predicate<String> wanted) throws IOException {
    ZipFile zip = openZip(path);
    Map<String, ZipEntry> entries = new HashMap<>();
    List<String> others = new ArrayList<>();
    Fingerprint stamp = new Fingerprint().add(Files.getLastModifiedTime(path).toString());
    zip.stream()
        .forEach(
            entry -> {
              String name = FileTree.canonical(entry.getName());
              if (!Clutter.includes(name) && wanted.test(name)) {
                entries.put(name, entry);
                stamp.add(name).add(entry.getSize()).add(entry.getCrc());
              } else if (!Clutter.includes(name)) {
                others.add(name);
              }
            });
    return new ZipTree(path, stamp.hex(), zip, entries, others);
  }

  /** Names are UTF-8 even where a zip does not say so, as on macOS, or else in DOS's encoding. */
  private static ZipFile openZip(Path path) throws IOException {
    try {
      return new ZipFile(path.toFile(), StandardCharsets.UTF_8);
    } catch (ZipException | EOFException notUtf8) {
      try {
        return new ZipFile(path.toFile(), Charset.forName("IBM437"));
      } catch (ZipException | EOFException e) {
        boolean isLocked = Causes.of(e).contains("encrypted");
        throw new IOException(isLocked ? "it needs a password, so unpack it" : diagnose(path), e);
      }
    }
  }

  private static String diagnose(Path path) throws IOException {
    return Download.refuseStandIn(path).startsWith("PK")
        ? "the zip is truncated or damaged, as after an interrupted download"
        : "it is not a zip";
  }

  @Override
  public List<String> names() {
    return List.copyOf(entries.keySet());
  }

  @Override
  public byte[] read(String name) throws IOException {
    ZipEntry entry = entries.get(name);
    if (entry == null) {
      throw new IOException("there is no such image");
    }
    FileTree.requireReadable(entry.getSize());
    try (InputStream in = zip.getInputStream(entry)) {
      byte[] content = in.readNBytes((int) entry.getSize());
      // ZipFile itself never compares an entry with its checksum.
      CRC32 checksum = new CRC32();
      checksum.update(content);
      if (checksum.getValue() != entry.getCrc()) {
        throw new IOException("its checksum is wrong");
      }
      return content;
    }
  }

  @Override
  public void close() {
    try {
      zip.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
