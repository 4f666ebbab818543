package org.maml4j.formats.internal.files;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;

/** Writes files so that a reader, even after a crash, finds the old content or the new, whole. */
public final class AtomicFile {
  private static final String DRAFT_PREFIX = ".maml4j-";
  private static final String DRAFT_SUFFIX = ".part";
  private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

  private AtomicFile() {}

  /** What a file is to hold. */
  @FunctionalInterface
  public interface Content {
    /** Writes the content to a buffered stream, which it may close but need not. */
    void writeTo(OutputStream out) throws IOException;
  }

  /**
   * Writes a draft beside the target, syncs it, and renames it. Missing folders are created, and a
   * symbolic link is written through. On failure the target is untouched and no draft is left.
   */
  public static void write(Path target, Content content) throws IOException {
    Path file = destination(target);
    Path folder = Objects.requireNonNull(file.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path draft = folder.resolve(DRAFT_PREFIX + UUID.randomUUID() + DRAFT_SUFFIX);
    try {
      writeAndSync(draft, content);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    tidy(folder);
  }

  private static Path destination(Path target) throws IOException {
    if (!Files.exists(target)) {
      return target.toAbsolutePath();
    }
    if (!Files.isRegularFile(target)) {
      // Renaming would replace a device or a pipe instead of writing to it.
      throw new FileSystemException(target.toString(), null, "is not a regular file");
    }
    return target.toRealPath();
  }

  private static void writeAndSync(Path draft, Content content) throws IOException {
    try (FileChannel channel =
        FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      OutputStream out =
          new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16) {
            @Override
            public void close() throws IOException {
              flush(); // The channel must stay open until it is synced.
            }
          };
      content.writeTo(out);
      out.flush();
      channel.force(true);
    }
  }

  /** Removes the drafts of killed processes, and syncs the rename. */
  private static void tidy(Path folder) {
    Instant cutoff = Instant.now().minus(ABANDONED_AFTER);
    try (DirectoryStream<Path> drafts =
        Files.newDirectoryStream(folder, DRAFT_PREFIX + "*" + DRAFT_SUFFIX)) {
      for (Path draft : drafts) {
        if (Files.getLastModifiedTime(draft).toInstant().isBefore(cutoff)) {
          Files.deleteIfExists(draft);
        }
      }
      try (FileChannel channel = FileChannel.open(folder)) {
        channel.force(true);
      }
    } catch (IOException | DirectoryIteratorException ignored) {
      // The file is in place, and Windows cannot sync a folder at all.
      return;
    }
  }

  /** Work on files that can be done again from its start. */
  public interface Work {
    /** Does all of the work. */
    void run() throws IOException;
  }

  /**
   * Does the work even on an interrupted thread, which stays interrupted. Java closes a channel
   * under such a thread, just when a stopping run must save.
   */
  public static void uninterrupted(Work work) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          work.run();
          return;
        } catch (ClosedByInterruptException again) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
