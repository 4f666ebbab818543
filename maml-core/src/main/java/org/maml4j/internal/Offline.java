package org.maml4j.internal;

import java.util.Map;

/** Reads {@code MAML_OFFLINE}. */
public final class Offline {
  private Offline() {}

  /** Any value but a clear "no" forbids connections, so that a typing error never opens one. */
  public static boolean isSetIn(Map<String, String> variables) {
    return !variables.getOrDefault("MAML_OFFLINE", "").strip().matches("(?i)|false|0|no|off");
  }
}
