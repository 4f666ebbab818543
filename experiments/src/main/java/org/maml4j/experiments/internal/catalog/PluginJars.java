package org.maml4j.experiments.internal.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.maml4j.InputException;

/** Takes the jars of {@code --plugin} to machines that may not see the driver's files. */
public final class PluginJars {
  /** By content, so that a jar's classes are loaded once however many runs use it. */
  private static final Map<ByteBuffer, Path> COPIES = new ConcurrentHashMap<>();

  /** So that the runs of a sweep share one copy. */
  private static final Map<ByteBuffer, byte[]> CONTENTS = new ConcurrentHashMap<>();

  private PluginJars() {}

  /** Returns each jar's content, by its absolute path. */
  public static Map<String, byte[]> read(List<String> jars) {
    Map<String, byte[]> contents = new LinkedHashMap<>();
    for (String jar : PluginTrust.allowed(jars)) {
      try {
        byte[] content = Files.readAllBytes(Path.of(jar));
        contents.put(
            Path.of(jar).toAbsolutePath().toString(),
            CONTENTS.computeIfAbsent(ByteBuffer.wrap(content), unused -> content));
      } catch (IOException e) {
        throw new InputException(
            "--plugin %s cannot be read: %s.".formatted(jar, e.getMessage()), e);
      }
    }
    return contents;
  }

  /** Returns a file for each jar: the driver's own if it is here, since runs record the path. */
  public static List<Path> unpack(Map<String, byte[]> jars) {
    return jars.entrySet().stream()
        .map(
            jar ->
                holds(Path.of(jar.getKey()), jar.getValue())
                    ? Path.of(jar.getKey())
                    : COPIES.computeIfAbsent(
                        ByteBuffer.wrap(jar.getValue()), unused -> copy(jar.getValue())))
        .map(PluginTrust::unnamed)
        .toList();
  }

  private static boolean holds(Path file, byte[] content) {
    try {
      return Arrays.equals(Files.readAllBytes(file), content);
    } catch (IOException notHere) {
      return false;
    }
  }

  private static Path copy(byte[] content) {
    try {
      Path file = Files.createTempFile("maml4j-plugin-", ".jar");
      file.toFile().deleteOnExit();
      return Files.write(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException("A plugin cannot be unpacked: " + e.getMessage(), e);
    }
  }
}
