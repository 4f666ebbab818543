package org.maml4j.tasksets.internal.packed;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;

/** What the readers of packed files keep open until the images are decoded. */
final class OpenFiles implements AutoCloseable {
  private final List<Closeable> open = new ArrayList<>();
  private final Path scratch;

  /** Takes the folder for what must be unpacked. */
  OpenFiles(Path scratch) {
    this.scratch = scratch;
  }

  /** Work on one file. An exception's message is a clause about it, such as "it ends early". */
  @FunctionalInterface
  interface Reading<T> {
    T get() throws IOException;
  }

  /** Does the work, and names the file if that fails. */
  static <T> T reading(Path file, Reading<T> work) {
    try {
      return work.get();
    } catch (IOException e) {
      throw new InputException(
          file + " cannot be read: " + Causes.of(e) + ". Replace it with a good copy.", e);
    }
  }

  <T extends Closeable> T keep(T file) {
    open.add(file);
    return file;
  }

  FileChannel channel(Path file) throws IOException {
    return keep(FileChannel.open(file));
  }

  /** Copies a stream to a file that is deleted on closing, and stops once it has so many bytes. */
  FileChannel unpack(InputStream content, long enough) throws IOException {
    FileChannel copy = newScratchFile();
    byte[] block = new byte[1 << 18];
    for (int count = content.read(block);
        count >= 0 && copy.position() < enough;
        count = content.read(block)) {
      try {
        ByteBuffer bytes = ByteBuffer.wrap(block, 0, count);
        while (bytes.hasRemaining()) {
          copy.write(bytes);
        }
      } catch (IOException e) {
        throw unwritable(e);
      }
    }
    return copy;
  }

  private FileChannel newScratchFile() {
    try {
      Path file = Files.createTempFile(Files.createDirectories(scratch), "unpacked", ".tmp");
      return keep(
          FileChannel.open(
              file,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE));
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private InputException unwritable(IOException e) {
    return new InputException(
        "An archive cannot be unpacked into %s: %s. Set MAML_CACHE_DIR to a folder that has room and can be written to."
            .formatted(scratch, Causes.of(e)),
        e);
  }

  @Override
  public void close() {
    try {
      for (Closeable file : open) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
