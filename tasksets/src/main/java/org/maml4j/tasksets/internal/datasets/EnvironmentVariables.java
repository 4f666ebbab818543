package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The defaults that come from environment variables and the operating system. */
public record EnvironmentVariables(Map<String, String> variables, String system) {

  /** Returns this process's environment. */
  public static EnvironmentVariables current() {
    return new EnvironmentVariables(System.getenv(), System.getProperty("os.name"));
  }

  /** Returns {@code $MAML_DATA_DIR}, or else a folder in the cache. */
  public Path dataDir() {
    return path("MAML_DATA_DIR").orElseGet(() -> cacheDir().resolve("data"));
  }

  /** Returns {@code $MAML_CACHE_DIR}, or else a folder in the user's cache. */
  public Path cacheDir() {
    return path("MAML_CACHE_DIR").orElseGet(() -> userCache().resolve("maml4j"));
  }

  private Path userCache() {
    Path home = path("HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
    if (system.startsWith("Windows")) {
      return path("LOCALAPPDATA").orElseGet(() -> home.resolve("AppData/Local"));
    }
    if (system.startsWith("Mac")) {
      return home.resolve("Library/Caches");
    }
    return path("XDG_CACHE_HOME").orElseGet(() -> home.resolve(".cache"));
  }

  private Optional<Path> path(String name) {
    return get(name).map(Path::of);
  }

  private Optional<String> get(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
  }
}
