package org.maml4j.experiments.internal.catalog;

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
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.formats.internal.arrays.ContentHash;
import org.maml4j.models.internal.TracedModule;
import org.maml4j.spec.Spec;

/** Finds plugins: in jars, on the class path, and those that were registered. */
public final class PluginLoader {
  private static final String SERVICES = "META-INF/services/" + Plugin.class.getName();
  private static final Map<List<Object>, Found> REGISTERED = new ConcurrentHashMap<>();
  private static final Map<List<Object>, List<Found>> LOADED = new ConcurrentHashMap<>();

  private static final Map<List<Object>, Found> MODULES = new ConcurrentHashMap<>();

  /** A plugin's spec, the name of its class, and a hash of its code. */
  public record Found(Spec<?> spec, String source, String code) {
    List<Object> key() {
      if (!spec.name().matches("[a-z0-9][a-z0-9+._-]*")) {
        throw new InputException(
            "The plugin %s is named \"%s\". Use lower-case letters, digits and dashes."
                .formatted(source, spec));
      }
      return List.of(spec.name(), spec.getClass());
    }
  }

  private PluginLoader() {}

  /** Adds a plugin for good. */
  public static void register(Plugin plugin) {
    String code = CodeHash.of(plugin.getClass());
    if (plugin.getClass().isRecord()) {
      code = ContentHash.ofRequest(Map.of(code, plugin.toString()));
    }
    for (Found found : found(plugin, code)) {
      Found earlier = REGISTERED.get(found.key());
      if (ReservedNames.ofSpec(found.spec().getClass(), found.spec().name())) {
        throw new InputException(
            "A plugin is named %s, as a built-in is. Rename it.".formatted(found.spec()));
      } else if (holdsSpec(plugin)
          && earlier != null
          && earlier.code().equals(code)
          && !earlier.spec().equals(found.spec())) {
        throw new InputException(
            "Another spec named %s is registered with the same code, so the two would share their runs. Declare what differs as a Hyperparameter, or rename one."
                .formatted(found.spec()));
      }
      REGISTERED.put(found.key(), found);
    }
  }

  /** A record's text has only a spec's name, and nothing of what its factory has captured. */
  private static boolean holdsSpec(Plugin plugin) {
    return plugin.getClass().isRecord()
        && Stream.of(plugin.getClass().getRecordComponents())
            .anyMatch(part -> Spec.class.isAssignableFrom(part.getType()));
  }

  /** Returns all that can be had with these jars. They are loaded again once they change. */
  public static List<Found> with(List<String> listed) {
    List<String> jars = PluginTrust.allowed(listed);
    List<Object> stamps = new ArrayList<>(List.of(parent()));
    jars.forEach(jar -> stamps.add(stamp(Path.of(jar))));
    Map<List<Object>, Found> all = new LinkedHashMap<>();
    for (Found found : LOADED.computeIfAbsent(stamps, unused -> load(jars))) {
      Found twin = all.put(found.key(), found);
      if (twin != null) {
        throw new InputException(
            "The plugins %s and %s are both named %s. Rename one."
                .formatted(twin.source(), found.source(), found.spec()));
      }
    }
    all.putAll(REGISTERED);
    return List.copyOf(all.values());
  }

  private static List<Found> found(Plugin plugin, String code) {
    return PluginSpecs.of(plugin).stream()
        .map(spec -> new Found(spec, plugin.getClass().getName(), code))
        .toList();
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

  private static List<Found> load(List<String> files) {
    List<Found> found = new ArrayList<>();
    List<String> jars = new ArrayList<>();
    for (String file : files) {
      if (TracedModule.mayBe(Path.of(file))) {
        found.add(module(Path.of(file)));
      } else {
        jars.add(file);
      }
    }
    found.addAll(inJars(jars));
    return found;
  }

  /** Returns the network in a file that was exported from PyTorch, which is code as a jar is. */
  public static Found module(Path file) {
    return MODULES.computeIfAbsent(
        stamp(file),
        unused -> {
          TracedModule module = TracedModule.read(file);
          PluginTrust.remember(file);
          return new Found(module.spec(), file.toString(), module.hash());
        });
  }

  private static List<Found> inJars(List<String> jars) {
    List<URL> copies = new ArrayList<>();
    List<String> hashes = new ArrayList<>();
    for (String jar : jars) {
      try {
        // Classes load lazily, and the user may rebuild the jar while a run goes on.
        Path copy = Files.createTempFile("maml4j-plugin-", ".jar");
        copy.toFile().deleteOnExit();
        Files.copy(Path.of(jar), copy, StandardCopyOption.REPLACE_EXISTING);
        hashes.add(CodeHash.in(copy));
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
        found.addAll(
            found(plugin, loader.equals(type.getClassLoader()) ? code : CodeHash.of(type)));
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
    jars.forEach(jar -> PluginTrust.remember(Path.of(jar)));
    return found;
  }
}
