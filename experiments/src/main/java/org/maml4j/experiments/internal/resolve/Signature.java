package org.maml4j.experiments.internal.resolve;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.formats.internal.files.Json;

/** A run's name: a hash of all that decides what it learns. Any change here renames every run. */
public final class Signature {
  /** Hexadecimal digits. */
  public static final int LENGTH = 8;

  private Signature() {}

  /**
   * Hashes one line {@code name=value} for each option and content, sorted by name.
   *
   * @param contents hashes of what the options only point to, such as the data
   */
  public static String of(RunSpec run, Map<String, String> contents) {
    Map<String, Object> parts = new TreeMap<>(run.signed());
    contents.forEach((name, hash) -> parts.put("#" + name, hash));
    Fingerprint hash = new Fingerprint();
    parts.forEach((name, value) -> hash.addLine(name + "=" + Json.line(exact(value))));
    return hash.hex().substring(0, LENGTH);
  }

  /** Returns another run's horizon, if that is all that tells it from the wished one. */
  public static Optional<Object> horizonThatGives(
      String signature, Map<String, Object> options, RunSpec wished, Map<String, String> contents) {
    String name = Schedule.HORIZON.name();
    Object own = wished.signed().get(name);
    return Optional.ofNullable(options.get(name))
        .filter(horizon -> own != null && !horizon.equals(own))
        .filter(
            horizon ->
                of(RunSpec.of(wished.config().with(name, horizon)), contents).equals(signature));
  }

  /** Java's versions print some doubles with different digits, but agree in hexadecimal. */
  private static Object exact(Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(Signature::exact).toList();
    }
    return value instanceof Double number ? Double.toHexString(number) : value;
  }
}
