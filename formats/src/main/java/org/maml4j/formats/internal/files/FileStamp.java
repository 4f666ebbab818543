package org.maml4j.formats.internal.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** Tells whether a file has changed, even if its size and time of modification were kept. */
public final class FileStamp {
  private FileStamp() {}

  /**
   * Returns a text that changes with the file. Unix keeps a time of the last change that programs
   * cannot set. Elsewhere the file has to be read.
   */
  public static String of(Path file) throws IOException {
    if (file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      Map<String, Object> facts = Files.readAttributes(file, "unix:size,lastModifiedTime,ctime");
      return facts.get("size")
          + " "
          + nanos(facts.get("lastModifiedTime"))
          + " "
          + nanos(facts.get("ctime"));
    }
    CRC32C checksum = new CRC32C();
    try (InputStream in = new CheckedInputStream(Files.newInputStream(file), checksum)) {
      return in.transferTo(OutputStream.nullOutputStream()) + " " + checksum.getValue();
    }
  }

  private static long nanos(@Nullable Object time) {
    return ((FileTime) Objects.requireNonNull(time)).to(TimeUnit.NANOSECONDS);
  }
}
