package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.tasksets.Tasksets;

/**
 * How raw examples became the inputs that some weights were trained on, as fitted on the training
 * split.
 *
 * @param json as the data set wrote it; empty if nothing was fitted, or if that is not known
 */
public record StoredEncoding(String json) {
  /** Of weights whose data had nothing fitted. */
  public static final StoredEncoding NONE = new StoredEncoding("");

  private static final String KEY = "encoding";

  /** Returns that of open data. */
  public static StoredEncoding of(Tasksets data) {
    return new StoredEncoding(data.description().encoding());
  }

  /** Reads it from the metadata of a checkpoint or an export. */
  public static StoredEncoding in(Map<String, String> metadata) {
    return new StoredEncoding(metadata.getOrDefault(KEY, ""));
  }

  /** Tells whether something was fitted. */
  public boolean exists() {
    return !json.isEmpty();
  }

  /** Tells whether another turns rows into the same inputs, whatever data each was made for. */
  public boolean agreesWith(StoredEncoding other) {
    return fitted().equals(other.fitted());
  }

  private JsonNode fitted() {
    JsonNode all = Json.parseOrMissing(json);
    return all instanceof ObjectNode fields ? fields.<ObjectNode>without("madeFor") : all;
  }

  /** Returns it as metadata, of which there is none if nothing was fitted. */
  public Map<String, String> toMetadata() {
    return exists() ? Map.of(KEY, json) : Map.of();
  }
}
