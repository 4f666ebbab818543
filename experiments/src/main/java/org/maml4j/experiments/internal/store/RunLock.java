package org.maml4j.experiments.internal.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;

/** The right to change a run. The operating system takes it back however the process ends. */
public final class RunLock implements AutoCloseable {
  static final String FILE = "lock";

  private static final int ATTEMPTS = 10;
  private static final long PAUSE_NANOS = 20_000_000;

  /**
   * The folders that this JVM has locked. On POSIX, closing any channel on a file drops the whole
   * process's lock, so the file of a folder in this set is never opened a second time.
   */
  private static final Set<Path> HELD = new HashSet<>();

  private final Path folder;
  private final FileChannel channel;

  private RunLock(Path folder, FileChannel channel) {
    this.folder = folder;
    this.channel = channel;
  }

  /** Locks a folder, which is made if need be. */
  public static RunLock acquire(Path dir, Consumer<String> warn) {
    try {
      Path folder = (Files.isDirectory(dir) ? dir : Files.createDirectories(dir)).toRealPath();
      Disk.requireNoLink(folder.resolve(FILE));
      synchronized (HELD) {
        if (!HELD.contains(folder)) {
          FileChannel channel =
              FileChannel.open(
                  folder.resolve(FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          if (take(channel, warn)) {
            HELD.add(folder);
            Mounts.current()
                .localLocks(folder)
                .ifPresent(
                    option ->
                        warn.accept(
                            "%s is mounted with %s, so its lock holds on this machine only. Do not start this run on two at once."
                                .formatted(dir, option)));
            return new RunLock(folder, channel);
          }
          channel.close();
        }
      }
    } catch (IOException e) {
      throw new InputException(
          "Cannot write in the run folder %s: %s. Make it writable, or choose another --runs-dir."
              .formatted(dir, Causes.of(e)),
          e);
    }
    throw new InputException(
        "The run %s is being trained already. Wait for that to end, or make another run with --tag."
            .formatted(dir));
  }

  /** Tries for a moment, because {@link #isHeld} in another process takes the lock briefly. */
  private static boolean take(FileChannel channel, Consumer<String> warn) {
    try {
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (channel.tryLock() != null) {
          return true;
        }
        LockSupport.parkNanos(PAUSE_NANOS);
      }
      return false;
    } catch (OverlappingFileLockException anotherClassLoader) {
      return false;
    } catch (IOException e) {
      warn.accept(
          "This file system cannot lock files (%s). Do not start this run twice at once."
              .formatted(Causes.of(e)));
      return true;
    }
  }

  /** Tells whether any process is training the run. */
  public static boolean isHeld(Path dir) {
    synchronized (HELD) {
      try {
        if (HELD.contains(dir.toRealPath())) {
          return true;
        }
        if (!Files.isRegularFile(dir.resolve(FILE))) {
          return false;
        }
        try (FileChannel channel = FileChannel.open(dir.resolve(FILE))) {
          return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        }
      } catch (OverlappingFileLockException anotherClassLoader) {
        return true;
      } catch (IOException e) {
        return false;
      }
    }
  }

  @Override
  public void close() {
    synchronized (HELD) {
      HELD.remove(folder);
      Disk.keep(folder.resolve(FILE), channel::close);
    }
  }
}
