package org.maml4j.experiments.internal.plugins;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import org.maml4j.InputException;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.formats.internal.arrays.ContentHash;

/** Finds plugins: in jars, on the class path, and those that were registered. */
public final class Catalog {
  private static final String SERVICES = "META-INF/services/" + Plugin.class.getName();
  private static final Map<List<Object>, Found> REGISTERED = new ConcurrentHashMap<>();
  private static final Map<List<Object>, List<Found>> LOADED = new ConcurrentHashMap<>();

  /** A plugin, and a hash of its code. */
  public record Found(Plugin plugin, String code) {}

  private Catalog() {}

  /** Adds a plugin for good. */
  public static void register(Plugin plugin) {
    String code = Code.of(plugin.getClass());
    if (plugin.getClass().isRecord()) {
      code = ContentHash.ofRequest(Map.of(code, plugin.toString()));
    }
    REGISTERED.put(key(plugin), new Found(plugin, code));
  }

  /** Returns all that can be had with these jars. They are loaded again once they change. */
  public static List<Found> with(List<String> jars) {
    List<Object> stamps = new ArrayList<>(List.of(parent()));
    jars.forEach(jar -> stamps.add(stamp(Path.of(jar))));
    Map<List<Object>, Found> all = new LinkedHashMap<>();
    for (Found found : LOADED.computeIfAbsent(stamps, unused -> load(jars))) {
      Found twin = all.put(key(found.plugin()), found);
      if (twin != null) {
        throw new InputException(
            "The plugins %s and %s are both named %s. Rename one."
                .formatted(
                    className(twin.plugin()), className(found.plugin()), found.plugin().name()));
      }
    }
    all.putAll(REGISTERED);
    return List.copyOf(all.values());
  }

  private static List<Object> key(Plugin plugin) {
    if (!plugin.name().matches("[a-z0-9][a-z0-9+._-]*")) {
      throw new InputException(
          "The plugin %s is named \"%s\". Use lower-case letters, digits and dashes."
              .formatted(className(plugin), plugin.name()));
    }
    Class<?>[] kinds = Plugin.class.getPermittedSubclasses();
    return List.of(
        plugin.name(), List.of(kinds).stream().filter(k -> k.isInstance(plugin)).toList());
  }

  private static String className(Plugin plugin) {
    return plugin.getClass().getName();
  }

  private static ClassLoader parent() {
    return Objects.requireNonNullElse(
        Thread.currentThread().getContextClassLoader(), Plugin.class.getClassLoader());
  }

  private static List<Object> stamp(Path jar) {
    try {
      if (Files.isDirectory(jar)) {
        throw new InputException("--plugin %s is a folder. Pack it into a jar.".formatted(jar));
      }
      return List.of(jar.toAbsolutePath(), Files.size(jar), Files.getLastModifiedTime(jar));
    } catch (IOException e) {
      throw new InputException("--plugin %s: there is no such file.".formatted(jar), e);
    }
  }

  private static List<Found> load(List<String> jars) {
    List<URL> copies = new ArrayList<>();
    List<String> hashes = new ArrayList<>();
    for (String jar : jars) {
      try {
        // Classes load lazily, and the user may rebuild the jar while a run goes on.
        Path copy = Files.createTempFile("maml4j-plugin-", ".jar");
        copy.toFile().deleteOnExit();
        Files.copy(Path.of(jar), copy, StandardCopyOption.REPLACE_EXISTING);
        hashes.add(Code.in(copy));
        copies.add(copy.toUri().toURL());
      } catch (IOException e) {
        throw new InputException(
            "--plugin %s cannot be read as a jar: %s.".formatted(jar, e.getMessage()), e);
      }
    }
    // It stays open, as its classes may be in use until the JVM ends.
    URLClassLoader loader = new URLClassLoader(copies.toArray(URL[]::new), parent());
    if (!jars.isEmpty() && loader.findResource(SERVICES) == null) {
      throw new InputException(
          "--plugin %s lists no plugin. Name its class in the jar's file %s."
              .formatted(String.join(", ", jars), SERVICES));
    }
    String code = String.join("+", hashes.stream().sorted().toList());
    List<Found> found = new ArrayList<>();
    try {
      for (Plugin plugin : ServiceLoader.load(Plugin.class, loader)) {
        Class<?> type = plugin.getClass();
        found.add(new Found(plugin, loader.equals(type.getClassLoader()) ? code : Code.of(type)));
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new InputException(
          "A plugin cannot be loaded: %s%s. It must be a public class with a public constructor that takes nothing, compiled for Java %s or earlier."
              .formatted(
                  e.getMessage(),
                  e.getCause() == null ? "" : " (" + e.getCause() + ")",
                  Runtime.version().feature()),
          e);
    }
    return found;
  }
}
