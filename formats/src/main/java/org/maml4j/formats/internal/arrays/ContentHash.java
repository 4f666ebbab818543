package org.maml4j.formats.internal.arrays;

import java.util.Map;
import java.util.TreeMap;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.formats.internal.files.Json;

/** Hashes of arrays and requests. Signatures and checkpoints hold them, so they never change. */
public final class ContentHash {
  private ContentHash() {}

  /** Hashes weights, in whatever order a file lists them. */
  public static String ofWeights(Map<String, PlainArray> weights) {
    return ofContent(Map.of(), weights);
  }

  /** Hashes a request that JSON can hold, briefly enough for a file's name. */
  public static String ofRequest(Map<String, Object> request) {
    return ofContent(Map.of("request", Json.line(request)), Map.of()).substring(0, 16);
  }

  /** Hashes all that a safetensors file says: its metadata, then its tensors, each by name. */
  public static String ofContent(Map<String, String> metadata, Map<String, PlainArray> weights) {
    Fingerprint hash = new Fingerprint();
    new TreeMap<>(metadata).forEach((key, value) -> hash.addLine(key + "=" + value));
    new TreeMap<>(weights)
        .forEach(
            (name, weight) -> {
              hash.addLine(name + Dtype.of(weight.type()) + Json.line(weight.shape().getShape()));
              hash.add(weight.bytes());
            });
    return hash.hex();
  }
}
