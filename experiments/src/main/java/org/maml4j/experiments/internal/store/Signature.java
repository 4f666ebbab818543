package org.maml4j.experiments.internal.store;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.options.Settings;

/** A run's name: a hash of all that decides what it learns. Any change here renames every run. */
public final class Signature {
  static final int LENGTH = 8;

  private Signature() {}

  /**
   * Hashes one line {@code name=value} for each option and content, sorted by name.
   *
   * @param contents hashes of what the options only point to, such as the data
   */
  public static String of(Settings settings, Map<String, String> contents) {
    Map<String, Object> parts = new TreeMap<>(settings.signed());
    contents.forEach((name, hash) -> parts.put("#" + name, hash));
    MessageDigest digest = sha256();
    parts.forEach((name, value) -> addLine(digest, name + "=" + Json.line(exact(value))));
    return HexFormat.of().formatHex(digest.digest()).substring(0, LENGTH);
  }

  /** Hashes weights, in whatever order a file lists them. */
  public static String ofWeights(Map<String, PlainArray> weights) {
    return ofContent(Map.of(), weights);
  }

  /** Hashes a request that JSON can hold, briefly enough for a file's name. */
  public static String ofRequest(Map<String, Object> request) {
    return ofContent(Map.of("request", Json.line(request)), Map.of()).substring(0, 2 * LENGTH);
  }

  /** Hashes all that a safetensors file says: its metadata, then its tensors, each by name. */
  static String ofContent(Map<String, String> metadata, Map<String, PlainArray> weights) {
    MessageDigest digest = sha256();
    new TreeMap<>(metadata).forEach((key, value) -> addLine(digest, key + "=" + value));
    new TreeMap<>(weights)
        .forEach(
            (name, weight) -> {
              addLine(
                  digest, name + Dtype.of(weight.type()) + Json.line(weight.shape().getShape()));
              digest.update(weight.bytes());
            });
    return HexFormat.of().formatHex(digest.digest());
  }

  /** Java's versions print some doubles with different digits, but agree in hexadecimal. */
  private static Object exact(Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(Signature::exact).toList();
    }
    return value instanceof Double number ? Double.toHexString(number) : value;
  }

  private static void addLine(MessageDigest digest, String line) {
    digest.update((line + "\n").getBytes(StandardCharsets.UTF_8));
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
