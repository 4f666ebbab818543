package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.formats.internal.arrays.ContentHash;
import org.maml4j.formats.internal.files.Json;

/** The file that holds the answer to one request for an evaluation. */
public final class StoredEvaluation {
  private final Path file;
  private final JsonNode request;
  private final JsonNode stored;

  /** Reads what a folder of evaluations has for a request. */
  public StoredEvaluation(Path dir, Map<String, Object> request) {
    String name =
        "%s-%s-%s.json"
            .formatted(
                request.get("split"), request.get("iteration"), ContentHash.ofRequest(request));
    this.file = dir.resolve(name);
    this.request = Json.tree(request);
    this.stored = Json.parseOrMissing(Disk.text(file));
  }

  /** Returns the scores, if a checksum shows that they are whole, and they are of this request. */
  public Optional<JsonNode> trusted() {
    if (stored instanceof ObjectNode scores
        && scores.has(Checksum.KEY)
        && !Checksum.fails(scores)) {
      ObjectNode asked =
          scores.deepCopy().retain(request.propertyStream().map(Map.Entry::getKey).toList());
      return Optional.of(stored).filter(whole -> Checksum.of(asked).equals(Checksum.of(request)));
    }
    return Optional.empty();
  }

  /** Stores scores that were just computed, and names a file that had said something else. */
  public void replace(ObjectNode scores, Consumer<String> warn) {
    boolean existed = Files.exists(file);
    if (existed
        && trusted().isEmpty()
        && (stored.has(Checksum.KEY)
            || !Results.agree(stored.path("score"), scores.path("score")))) {
      warn.accept(
          "The stored evaluation %s is edited, damaged or out of date, so it was computed again."
              .formatted(file));
    }
    try {
      Disk.requireNoLink(Objects.requireNonNull(file.getParent()));
      Disk.keepText(file, Json.line(Checksum.added(scores)) + "\n");
    } catch (UncheckedIOException | InputException e) {
      if (!existed) {
        warn.accept("This evaluation is not stored. " + e.getMessage());
      }
    }
  }
}
