package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.resolve.Signature;
import org.maml4j.formats.internal.files.Json;

/** The folder of one run. Anyone may read it; only the holder of its {@link RunLock} writes. */
public record RunFolder(Path dir) {
  /** The checkpoint of the latest weights. */
  public static final String LAST = "last";

  /** The checkpoint of the weights that validated best. */
  public static final String BEST = "best";

  static final int FORMAT = 1;
  static final String HISTORY = "history.jsonl";
  static final String TENSORBOARD = "tensorboard";
  static final String LOG = "train.log";

  private static final String CONFIG = "config.json";
  private static final String STATUS = "status.json";
  private static final String CHECKPOINTS = "checkpoints";
  private static final String EVALUATIONS = "evaluations";

  /** The checkpoints come first: without them, what remains is a run that has not begun. */
  private static final List<String> PARTS =
      List.of(CHECKPOINTS, STATUS, HISTORY, TENSORBOARD, EVALUATIONS, LOG, CONFIG);

  /** Finds a run by its folder, or by the start of its signature. */
  public static RunFolder find(Path runsDir, String run) {
    for (Path dir : List.of(Path.of(run), runsDir.resolve(run))) {
      if (isRun(dir)) {
        return new RunFolder(dir);
      }
    }
    List<String> matches =
        all(runsDir).stream().map(RunFolder::name).filter(s -> s.startsWith(run)).toList();
    if (matches.isEmpty()) {
      throw new InputException(
          "\"%s\" is neither a run's folder nor the start of a signature in %s. Check it, or give --runs-dir."
              .formatted(run, runsDir));
    } else if (matches.size() > 1) {
      throw new InputException(
          "\"%s\" could be any of the runs %s. Give more of the signature."
              .formatted(run, String.join(", ", matches)));
    }
    return new RunFolder(runsDir.resolve(matches.get(0)));
  }

  /** Returns the runs in a folder by signature, without those that were moved aside. */
  public static List<RunFolder> all(Path runsDir) {
    return Disk.list(runsDir).stream()
        .map(RunFolder::new)
        .filter(run -> run.exists() && run.name().length() == Signature.LENGTH)
        .toList();
  }

  /** Tells whether a file exists as a part of some run, by whatever path or link. */
  static boolean keeps(Path file) {
    try {
      Path real = file.toRealPath();
      return isPart(real) || isPart(real.getParent());
    } catch (IOException absent) {
      return false;
    }
  }

  private static boolean isPart(@Nullable Path path) {
    return path != null
        && (PARTS.stream().anyMatch(path::endsWith) || path.endsWith(RunLock.FILE))
        && isRun(path.getParent());
  }

  private static boolean isRun(@Nullable Path dir) {
    return dir != null
        && Files.isRegularFile(dir.resolve(CONFIG))
        && Files.isDirectory(dir.resolve(CHECKPOINTS));
  }

  private String name() {
    return String.valueOf(dir.getFileName());
  }

  /** Tells whether the folder has a config. */
  public boolean exists() {
    return Files.isRegularFile(dir.resolve(CONFIG));
  }

  /** Returns the hash that names the run, even if its folder was renamed. */
  public String signature() {
    return config().path("run").asText();
  }

  /** Returns every resolved option, as of the latest start. */
  public Map<String, Object> options() {
    return Json.toMap(config().path("options"));
  }

  /** Returns the options that were given at the latest start. */
  public Map<String, Object> given() {
    return Json.toMap(config().path("given"));
  }

  /** Returns the hashes of the data, and of the weights of {@code --init}. */
  public Map<String, String> fingerprints() {
    return texts("fingerprints");
  }

  /** Returns the versions of the software that last trained the run. */
  public Map<String, String> versions() {
    return texts("versions");
  }

  private Map<String, String> texts(String key) {
    Map<String, String> texts = new LinkedHashMap<>();
    config().path(key).forEachEntry((name, value) -> texts.put(name, value.asText()));
    return texts;
  }

  private JsonNode config() {
    Path file = dir.resolve(CONFIG);
    JsonNode config = Json.parseOrMissing(Disk.text(file));
    NewerFormatException.check(file, config.path("format").asText());
    if (!config.path("options").isObject() || !config.path("given").isObject()) {
      throw new InputException(
          file + " is missing or damaged. Delete it, and the run's train command writes it again.");
    }
    return config;
  }

  /** Returns the lines of the history in rising order, without any that is cut short. */
  public List<JsonNode> history() {
    return Disk.text(dir.resolve(HISTORY))
        .lines()
        .map(Json::parseOrMissing)
        .filter(line -> line.path("iteration").isIntegralNumber())
        .toList();
  }

  /** Returns the state, the iteration, a message and, once finished, the results. */
  public JsonNode status() {
    boolean held = RunLock.isHeld(dir);
    ObjectNode status =
        Json.parseOrMissing(Disk.text(dir.resolve(STATUS))) instanceof ObjectNode stored
            ? stored
            : Json.object().put("state", "training").put("iteration", 0).putNull("message");
    return status.path("state").asText().equals("training") && !held
        ? status.put("state", "stopped")
        : status;
  }

  /** Replaces the status. */
  public void mark(String state, long iteration, @Nullable String message, Map<String, ?> results) {
    ObjectNode status =
        Json.object().put("state", state).put("iteration", iteration).put("message", message);
    results.forEach((name, value) -> status.set(name, Json.tree(value)));
    Disk.keepText(dir.resolve(STATUS), Json.indented(status));
  }

  /** Replaces the config. */
  public void describe(Checkpoint.Origin origin, Map<String, Object> given) {
    Map<String, Object> config = new LinkedHashMap<>(Map.of("format", FORMAT));
    config.put("run", origin.signature());
    config.put("options", origin.options());
    config.put("given", given);
    config.put("fingerprints", origin.fingerprints());
    config.put("versions", origin.versions());
    Path checkpoints = checkpoints().dir();
    if (!Files.isDirectory(checkpoints)) {
      Disk.keep(checkpoints, () -> Files.createDirectory(checkpoints));
    }
    Disk.keepText(dir.resolve(CONFIG), Json.indented(config));
  }

  /** Moves all but the lock, which must stay in force, to a new folder, and returns that. */
  public Optional<Path> moveAside() {
    List<Path> others =
        Disk.list(dir).stream().filter(file -> !file.endsWith(RunLock.FILE)).toList();
    if (others.isEmpty()) {
      return Optional.empty();
    }
    int copy = 1;
    while (Files.exists(dir.resolveSibling(name() + ".old-" + copy))) {
      copy++;
    }
    Path aside = dir.resolveSibling(name() + ".old-" + copy);
    Disk.keep(aside, () -> Files.createDirectory(aside));
    Stream.concat(PARTS.stream().map(dir::resolve), others.stream())
        .distinct()
        .filter(Files::exists)
        .forEachOrdered(
            file -> Disk.keep(aside, () -> Files.move(file, aside.resolve(file.getFileName()))));
    return Optional.of(aside);
  }

  /** Deletes what a killed process was in the middle of writing. */
  public void discardDrafts() {
    Stream.of(dir, dir.resolve(CHECKPOINTS), dir.resolve(TENSORBOARD))
        .flatMap(folder -> Disk.list(folder).stream())
        .filter(file -> file.getFileName().toString().matches("\\.maml4j-.*\\.part"))
        .forEach(draft -> Disk.keep(draft, () -> Files.deleteIfExists(draft)));
  }

  /** Returns the run's checkpoints. */
  public Checkpoints checkpoints() {
    return new Checkpoints(dir.resolve(CHECKPOINTS));
  }

  /** Returns the folder of stored evaluations, which needs no lock and may not exist. */
  public Path evaluations() {
    return dir.resolve(EVALUATIONS);
  }

  /** Returns the file that a checkpoint's name or path stands for. A file stands for itself. */
  public Path locate(String checkpoint) {
    if (!Files.isRegularFile(dir)) {
      return checkpoints().locate(checkpoint);
    } else if (!checkpoint.equals(LAST)) {
      throw new InputException(
          dir + " is a checkpoint itself. Leave out --checkpoint, or give a run's folder.");
    }
    return dir;
  }
}
