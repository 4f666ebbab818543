package org.maml4j.tasksets;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A zip's files. The stamp is a checksum of the whole zip. */
record ZipTree(Path path, String stamp, ZipFile zip) implements FileTree {
  private static final int MAX_ENTRY_BYTES = 1 << 26;

  static ZipTree open(Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      String stamp = file.size() + ":" + Checksums.crc32c(file, file.size());
      return new ZipTree(path, stamp, new ZipFile(path.toFile()));
    } catch (ZipException | EOFException e) {
      throw new IOException(diagnose(path), e);
    }
  }

  private static String diagnose(Path path) throws IOException {
    String start;
    try (InputStream in = Files.newInputStream(path)) {
      start = new String(in.readNBytes(512), StandardCharsets.UTF_8).replace("\uFEFF", "");
    }
    if (start.isEmpty()) {
      return "it is empty";
    }
    if (start.startsWith("PK")) {
      return "the zip is truncated or damaged, as after an interrupted download";
    }
    if (start.stripLeading().startsWith("<")) {
      return "it is an HTML page, not a zip, as after a failed download";
    }
    return start.startsWith("version https://git-lfs")
        ? "it is a Git LFS pointer, not a zip"
        : "it is not a zip";
  }

  @Override
  public List<String> names() {
    // Some Windows tools write backslashes.
    return zip.stream()
        .map(entry -> entry.getName().replace('\\', '/'))
        .filter(name -> !name.endsWith("/") && !FileTree.isClutter(name))
        .toList();
  }

  @Override
  public byte[] read(String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      entry = zip.getEntry(name.replace('/', '\\'));
    }
    if (entry == null) {
      throw new IOException("its name mixes kinds of slash");
    }
    try (InputStream in = zip.getInputStream(entry)) {
      byte[] content = in.readNBytes((int) Math.min(entry.getSize(), MAX_ENTRY_BYTES));
      // ZipFile itself never compares an entry with its checksum.
      CRC32 checksum = new CRC32();
      checksum.update(content);
      if (checksum.getValue() != entry.getCrc()) {
        throw new IOException(
            entry.getSize() > MAX_ENTRY_BYTES ? "it is over 64 MB" : "its checksum is wrong");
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
