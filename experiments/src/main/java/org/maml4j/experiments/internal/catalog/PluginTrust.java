package org.maml4j.experiments.internal.catalog;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.files.AtomicFile;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.tasksets.internal.datasets.EnvironmentVariables;

/**
 * Decides which of the jars that a run has recorded may be loaded, as the run may be a stranger's.
 * The others stay in the options as withheld: never loaded, and named if a plugin is missed.
 */
public final class PluginTrust {
  private static final String WITHHELD = "(withheld) ";

  /** Jars that this JVM loads although the user has not named them. */
  private static final Set<Path> UNNAMED = ConcurrentHashMap.newKeySet();

  /** The folders that were given as --runs-dir. A run may lie anywhere below one. */
  private static final Set<Path> RUNS_FOLDERS = ConcurrentHashMap.newKeySet();

  private PluginTrust() {}

  /** Notes a folder of runs, so that a jar within it is loaded only once the user has named it. */
  public static void distrust(Path runsDir) {
    RUNS_FOLDERS.add(runsDir.toAbsolutePath());
  }

  /**
   * Allows the jars that this user has named, and those that are unchanged and outside the runs
   * folder. They share a class loader, so it is all or none.
   *
   * @param config the file that records them
   * @param code the run's hash of its plugins; null if it used none, and so needs no jar
   */
  public static List<String> admit(List<String> jars, Path config, @Nullable Object code) {
    if (code == null) {
      return List.of();
    }
    try {
      List<Path> unnamed = new ArrayList<>();
      for (String jar : jars) {
        Path path = Path.of(jar);
        if (!path.isAbsolute() || !Files.isRegularFile(path) || dependsOnProcess(path)) {
          return withhold(jars);
        }
        Path real = path.toRealPath();
        if (!Files.exists(note(real))) {
          if (isAmongRuns(real, config) || !code.toString().contains(CodeHash.in(real))) {
            return withhold(jars);
          }
          unnamed.add(real);
        }
      }
      UNNAMED.addAll(unnamed);
      return jars;
    } catch (IOException unreadable) {
      return withhold(jars);
    }
  }

  /** A path such as /proc/self/cwd/x.jar is a relative one in disguise. */
  private static boolean dependsOnProcess(Path path) throws IOException {
    for (Path above = path.getParent(); above != null; above = above.getParent()) {
      if (above.toRealPath().startsWith("/proc")) {
        return true;
      }
    }
    return false;
  }

  /** The run may be reached by a link, so both the folder of the link and its own count. */
  private static boolean isAmongRuns(Path jar, Path config) throws IOException {
    Path run = Objects.requireNonNull(config.toAbsolutePath().getParent());
    List<Path> folders = new ArrayList<>(RUNS_FOLDERS);
    folders.add(run.resolve(".."));
    folders.add(run.normalize().resolveSibling("."));
    folders.add(config.toRealPath().resolveSibling(".."));
    folders.add(Path.of("runs"));
    for (Path folder : folders) {
      if (Files.exists(folder) && jar.startsWith(folder.toRealPath())) {
        return true;
      }
    }
    return false;
  }

  /** Allows only jars that this user has named before. */
  public static List<String> admitNamed(List<String> jars, Path config) {
    return admit(jars, config, "");
  }

  /** Marks jars as not to be loaded. A comma would split an item, and free its second half. */
  public static List<String> withhold(List<String> jars) {
    return jars.stream().map(jar -> WITHHELD + jar.replace(',', '?')).toList();
  }

  /** Leaves out the jars that are withheld. */
  public static List<String> allowed(List<String> jars) {
    return jars.stream().filter(jar -> !jar.startsWith(WITHHELD)).toList();
  }

  /** Says which jars are withheld, if any, and how to allow them. */
  public static Optional<String> advice(List<String> jars) {
    List<String> wanted =
        jars.stream()
            .filter(jar -> jar.startsWith(WITHHELD))
            .map(jar -> jar.substring(WITHHELD.length()))
            .toList();
    Optional<String> gone = wanted.stream().filter(file -> !new File(file).exists()).findFirst();
    if (gone.isPresent()) {
      return Optional.of(
          "The run names %s, which is not there. If you trust it, give --plugin with its new path."
              .formatted(gone.get()));
    }
    return wanted.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The run names %s, which was not loaded, because a jar or a module can run any code. If you trust it, give --plugin %s, or its new path if it has moved."
                .formatted(String.join(" and ", wanted), String.join(" --plugin ", wanted)));
  }

  /** Keeps a jar that came from another machine from counting as named here. */
  static Path unnamed(Path jar) {
    try {
      UNNAMED.add(jar.toRealPath());
      return jar;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Notes that the user has named a jar. */
  static void remember(Path jar) {
    try {
      Path real = jar.toRealPath();
      if (!UNNAMED.contains(real) && !Files.exists(note(real))) {
        AtomicFile.write(
            note(real), out -> out.write((real + "\n").getBytes(StandardCharsets.UTF_8)));
      }
    } catch (IOException readOnlyCache) {
      // Without the note, a later command asks for --plugin again.
      return;
    }
  }

  /** The user's name is in the hash, because a group may share its cache. */
  private static Path note(Path jar) {
    Fingerprint name = new Fingerprint();
    name.addLine(System.getProperty("user.name", ""));
    name.addLine(jar.toString());
    return EnvironmentVariables.current().cacheDir().resolve("plugins").resolve(name.hex());
  }
}
