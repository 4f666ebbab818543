package org.maml4j.experiments.internal.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The versions of the software that a result depends on. */
public final class Versions {
  private Versions() {}

  /** Returns those of maml4j, DJL, libtorch and Java, without loading the engine. */
  public static Map<String, String> current() {
    Properties built = new Properties();
    try (InputStream in = Versions.class.getResourceAsStream("versions.properties")) {
      built.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> versions = new LinkedHashMap<>();
    List.of("maml4j", "djl", "libtorch")
        .forEach(name -> versions.put(name, built.getProperty(name)));
    versions.put("java", Runtime.version().toString());
    return versions;
  }
}
