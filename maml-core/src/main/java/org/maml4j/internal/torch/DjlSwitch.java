package org.maml4j.internal.torch;

import java.util.Map;
import java.util.function.Supplier;

/** DJL's system properties. They are the host program's, so each is set only while DJL reads it. */
public enum DjlSwitch {
  /** Forbids downloads, and the report too. */
  OFFLINE("ai.djl.offline", "DJL_OFFLINE"),
  /** Forbids the report, for which DJL first asks a cloud's metadata address. */
  NO_REPORT("OPT_OUT_TRACKING", "OPT_OUT_TRACKING");

  private final String property;
  private final String variable;

  DjlSwitch(String property, String variable) {
    this.property = property;
    this.variable = variable;
  }

  /** Does some work with the property set to true, then puts back what it was. */
  public <T> T during(Supplier<T> work) {
    synchronized (DjlSwitch.class) {
      String before = System.setProperty(property, "true");
      try {
        return work.get();
      } finally {
        if (before == null) {
          System.clearProperty(property);
        } else {
          System.setProperty(property, before);
        }
      }
    }
  }

  /** DJL prefers the environment to a property, and reads any value but "true" as a no. */
  boolean isOverruledBy(Map<String, String> variables) {
    return !Boolean.parseBoolean(variables.getOrDefault(variable, "true"));
  }
}
