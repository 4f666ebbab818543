package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.internal.Printable;

/** Writes a run's lines to {@code history.jsonl} and to TensorBoard, which so always agree. */
public final class History implements AutoCloseable {
  private final RunFolder folder;
  private final Path file;
  private final Path board;
  private @Nullable EventFile events;

  /** Touches nothing until {@link #rewind} is called. */
  public History(RunFolder folder) {
    this.folder = folder;
    this.file = folder.dir().resolve(RunFolder.HISTORY);
    this.board = folder.dir().resolve(RunFolder.TENSORBOARD);
  }

  /** Returns the stored lines before an iteration, and then the given one unless it is empty. */
  public List<JsonNode> upTo(long iteration, JsonNode line) {
    return Stream.concat(
            folder.history().stream().filter(old -> old.path("iteration").asLong() < iteration),
            Stream.of(line).filter(own -> !own.isEmpty()))
        .toList();
  }

  /** Replaces the history by {@link #upTo} of the same arguments. */
  public void rewind(long iteration, JsonNode line) {
    List<JsonNode> lines = upTo(iteration, line);
    close();
    Disk.keepText(
        file, lines.stream().map(each -> Json.line(each) + "\n").collect(Collectors.joining()));
    Disk.keep(board, () -> events = EventFile.rewrite(board, lines));
  }

  /** Warns of a history that is not as the run wrote it, and keeps a copy of it as it is. */
  public void check(Consumer<String> warn) {
    Optional<String> fault = folder.historyFault();
    if (fault.isPresent() && Files.exists(file)) {
      Disk.requireNoLink(file);
      Path copy = Disk.unused(file.resolveSibling(RunFolder.HISTORY + ".damaged"));
      Disk.keep(copy, () -> Files.copy(file, copy));
      warn.accept(
          "%s The run goes on with the lines that can be read, and the file as it was is kept as %s."
              .formatted(fault.get(), copy.getFileName()));
    } else {
      fault.ifPresent(warn);
    }
  }

  /** Notes the options of a start in the log. */
  public void logStart(Map<String, Object> options) {
    log(TrainLog.STARTED + Json.line(options));
  }

  /** Adds a line. */
  public void append(JsonNode line) {
    Disk.append(file, Json.line(line));
    Disk.keep(board, () -> Objects.requireNonNull(events).append(line));
  }

  /** Puts the lines on the disk, as they must be before a checkpoint that follows them is. */
  public void sync() {
    Disk.keep(
        file,
        () -> {
          try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(false);
          }
        });
  }

  /** Adds words for people to {@code train.log}, which is never rewound. */
  public void log(String text) {
    Disk.append(
        folder.dir().resolve(RunFolder.LOG),
        Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + Printable.message(text));
  }

  @Override
  public void close() {
    EventFile open = events;
    events = null;
    if (open != null) {
      Disk.keep(board, open::close);
    }
  }
}
