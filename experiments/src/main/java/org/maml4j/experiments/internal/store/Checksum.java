package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.formats.internal.arrays.ContentHash;

/**
 * Hashes what JSON says, however an editor has spaced it, ordered its keys or spelt its numbers.
 */
final class Checksum {
  static final String KEY = "checksum";

  private Checksum() {}

  static String of(JsonNode value) {
    return ContentHash.ofRequest(Map.of("content", canonical(value)));
  }

  /** Returns an object with its own checksum added. */
  static ObjectNode added(ObjectNode content) {
    return content.deepCopy().put(KEY, of(content));
  }

  /** Tells whether an object has a checksum, and the rest does not match it. */
  static boolean fails(ObjectNode stored) {
    ObjectNode content = stored.deepCopy();
    JsonNode checksum = content.remove(KEY);
    return checksum != null && !checksum.asText().equals(of(content));
  }

  private static Object canonical(JsonNode value) {
    if (value.isObject()) {
      Map<String, Object> sorted = new TreeMap<>();
      value.forEachEntry((name, part) -> sorted.put(name, canonical(part)));
      return sorted;
    } else if (value.isArray()) {
      return value.valueStream().map(Checksum::canonical).toList();
    }
    // Adding 0 turns -0.0, which other programs write as 0, into 0.0.
    return value.isNumber() ? Double.toHexString(value.asDouble() + 0.0) : value.toString();
  }
}
