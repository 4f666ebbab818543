package org.maml4j.experiments.internal.store;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.maml4j.formats.internal.files.Json;

/** Puts a run's folder back as it was before a command that failed. The caller holds the lock. */
public final class Undo {
  private Undo() {}

  /** Returns what restores the files that a run changes before it saves another checkpoint. */
  public static Runnable ofFinished(RunFolder folder, History history) {
    Map<Path, String> texts = new LinkedHashMap<>();
    Stream.of(RunFolder.HISTORY, RunFolder.CONFIG, RunFolder.STATUS)
        .map(folder.dir()::resolve)
        .filter(Files::exists)
        .forEach(file -> texts.put(file, Disk.text(file)));
    Path bestFile = folder.checkpoints().file(RunFolder.BEST);
    Optional<Checkpoint> best = Checkpoint.at(bestFile);
    return () -> {
      texts.forEach(
          (file, text) -> {
            if (!Disk.text(file).equals(text)) {
              Disk.keepText(file, text);
              if (file.endsWith(RunFolder.HISTORY)) {
                history.rewind(Long.MAX_VALUE, Json.object());
              }
            }
          });
      best.filter(old -> !Checkpoint.at(bestFile).equals(best))
          .ifPresent(folder.checkpoints()::saveBest);
    };
  }

  /**
   * Deletes what a run that has only just begun has written.
   *
   * @param aside where the folder's earlier content went, which then comes back
   */
  public static void start(RunFolder folder, Optional<Path> aside) {
    for (String name : RunFolder.PARTS) {
      Path part = folder.dir().resolve(name);
      if (!Files.isSymbolicLink(part)) {
        Disk.list(part).forEach(file -> Disk.keep(file, () -> Files.delete(file)));
        Disk.keep(part, () -> Files.deleteIfExists(part));
      }
    }
    aside.ifPresent(
        old -> {
          for (Path file : Disk.list(old)) {
            Disk.keep(file, () -> Files.move(file, folder.dir().resolve(file.getFileName())));
          }
          Disk.keep(old, () -> Files.delete(old));
        });
  }

  /** Returns what removes a run's folder, and those above it, if they are new and hold nothing. */
  public static Runnable ofFolders(RunFolder folder) {
    List<Path> absent = new ArrayList<>();
    for (Path dir = folder.dir(); dir != null && Files.notExists(dir); dir = dir.getParent()) {
      absent.add(dir);
    }
    Path lock = folder.dir().resolve(RunLock.FILE);
    return () -> {
      if (!absent.isEmpty() && Disk.list(folder.dir()).equals(List.of(lock))) {
        // These leave a folder that another run has come to use.
        lock.toFile().delete();
        absent.forEach(dir -> dir.toFile().delete());
      }
    };
  }
}
