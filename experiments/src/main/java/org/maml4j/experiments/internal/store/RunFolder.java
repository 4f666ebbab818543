package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.resolve.Signature;
import org.maml4j.formats.internal.files.Json;

/** The folder of one run. Anyone may read it; only the holder of its {@link RunLock} writes. */
public record RunFolder(Path dir) {
  /** The checkpoint of the latest weights. */
  public static final String LAST = "last";

  /** The checkpoint of the weights that validated best. */
  public static final String BEST = "best";

  static final int FORMAT = 1;
  private static final String TRAINING = "training";
  private static final String HISTORY_CHECKSUM = "history_checksum";
  static final String HISTORY = "history.jsonl";
  static final String TENSORBOARD = "tensorboard";
  static final String LOG = "train.log";

  static final String CONFIG = "config.json";
  static final String STATUS = "status.json";
  private static final String CHECKPOINTS = "checkpoints";
  private static final String EVALUATIONS = "evaluations";

  /** The checkpoints come first: without them, what remains is a run that has not begun. */
  static final List<String> PARTS =
      List.of(CHECKPOINTS, STATUS, HISTORY, TENSORBOARD, EVALUATIONS, LOG, CONFIG);

  /** Returns the run at a path that a user gave, which may be a built-in run's name. */
  public static RunFolder at(Path named) {
    return new RunFolder(BuiltInRuns.find(named.toString()).orElse(named));
  }

  /** Finds a run by its folder, by the start of its signature, or as {@code builtin:NAME}. */
  public static RunFolder find(Path runsDir, String run) {
    return BuiltInRuns.find(run).map(RunFolder::new).orElseGet(() -> search(runsDir, run));
  }

  private static RunFolder search(Path runsDir, String run) {
    for (Path dir : List.of(Path.of(run), runsDir.resolve(run))) {
      if (isRun(dir) || hasLast(dir)) {
        return new RunFolder(dir);
      }
    }
    List<RunFolder> all = all(runsDir);
    List<String> matches =
        all.stream().map(RunFolder::name).filter(s -> s.startsWith(run)).toList();
    if (matches.isEmpty()) {
      matches =
          all.stream().filter(each -> each.claim().startsWith(run)).map(RunFolder::name).toList();
    }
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

  /** Returns the runs in a folder by name, without those that were moved aside. */
  public static List<RunFolder> all(Path runsDir) {
    return Disk.list(runsDir).stream()
        .map(RunFolder::new)
        .filter(
            run ->
                isRun(run.dir)
                    || hasLast(run.dir)
                    || (run.exists() && run.name().length() == Signature.LENGTH))
        .filter(run -> !run.name().matches("(?s).*\\.old-\\d+"))
        .toList();
  }

  /** Returns the folder of a signature: the one of that name, or else the one that was renamed. */
  public static RunFolder of(Path runsDir, String signature) {
    RunFolder usual = new RunFolder(runsDir.resolve(signature));
    if (Files.exists(usual.dir)) {
      return usual;
    }
    List<RunFolder> renamed =
        all(runsDir).stream().filter(run -> run.claim().equals(signature)).toList();
    if (renamed.size() > 1) {
      throw new InputException(
          "%s and %s are copies of one run. Rename the one to continue to %s."
              .formatted(renamed.get(0).dir, renamed.get(1).dir, usual.dir));
    }
    return renamed.isEmpty() ? usual : renamed.get(0);
  }

  /** Tells, without the cost of checking the config, whether it has just these fingerprints. */
  public boolean claims(Map<String, String> fingerprints) {
    return unchecked().path("fingerprints").equals(Json.tree(fingerprints));
  }

  private String claim() {
    return unchecked().path("run").asText();
  }

  private JsonNode unchecked() {
    try {
      return Json.parseOrMissing(Disk.text(dir.resolve(CONFIG)));
    } catch (InputException unreadable) {
      return Json.object();
    }
  }

  private static boolean hasLast(Path dir) {
    return Files.isRegularFile(new RunFolder(dir).checkpoints().file(LAST));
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
    return RunConfig.read(dir.resolve(CONFIG));
  }

  /** Returns the config's file, once it is known to be whole. */
  public Path checkedConfig() {
    config();
    return dir.resolve(CONFIG);
  }

  /** Refuses a config that says something else of the training than a checkpoint of this run. */
  public void requireAgreement(Checkpoint.Origin origin) {
    Set<Role> signed = Set.of(Role.SIGNATURE);
    JsonNode config = config();
    if (!config.has(Checksum.KEY)
        && !RunConfig.ofRoles(config.path("options"), signed)
            .equals(RunConfig.ofRoles(Json.tree(origin.options()), signed))) {
      throw RunConfig.edited(dir.resolve(CONFIG));
    }
  }

  /** Returns the lines of the history in rising order, without any that is cut short. */
  public List<JsonNode> history() {
    return Disk.text(dir.resolve(HISTORY))
        .lines()
        .map(Json::parseOrMissing)
        .filter(RunFolder::isLine)
        .toList();
  }

  private static boolean isLine(JsonNode line) {
    return line.path("iteration").isIntegralNumber();
  }

  /** Says what is wrong with the history, if anything. A kill may have cut its last line short. */
  public Optional<String> historyFault() {
    Path file = dir.resolve(HISTORY);
    // The status comes first: a run that is being continued only adds to what that covers.
    JsonNode status = Json.parseOrMissing(Disk.text(dir.resolve(STATUS)));
    String text = Disk.text(file);
    List<String> lines = text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (!lines.get(i).isBlank() && !isLine(Json.parseOrMissing(lines.get(i)))) {
        return Optional.of(
            "Line %s of %s is damaged: each line must be one whole JSON object."
                .formatted(i + 1, file));
      }
    }
    return status instanceof ObjectNode stored
            && stored.has(HISTORY_CHECKSUM)
            && !Checksum.fails(stored)
            && !stored
                .path(HISTORY_CHECKSUM)
                .asText()
                .equals(historyChecksum(stored.path("iteration").asLong()))
        ? Optional.of(file + " has been edited, or has lost lines.")
        : Optional.empty();
  }

  /** Hashes the lines before an iteration, without times, so that equal runs have equal hashes. */
  private String historyChecksum(long iteration) {
    ArrayNode lines = Json.object().arrayNode();
    history().stream()
        .filter(line -> line.path("iteration").asLong() < iteration)
        .forEach(lines::add);
    for (String time : List.of("time", "step_ms", "data_ms")) {
      lines.findParents(time).forEach(parent -> ((ObjectNode) parent).remove(time));
    }
    return Checksum.of(lines);
  }

  /** Returns the state, the iteration, a message and, once finished, the results. */
  public JsonNode status() {
    boolean held = RunLock.isHeld(dir);
    Path file = dir.resolve(STATUS);
    // A run writes its status before its first checkpoint.
    JsonNode stored =
        hasLast(dir) || Files.exists(file)
            ? Json.parseOrMissing(Disk.text(file))
            : Json.object().put("state", TRAINING).put("iteration", 0).putNull("message");
    if (!(stored instanceof ObjectNode status)
        || !List.of(TRAINING, "stopped", "finished", "diverged")
            .contains(status.path("state").asText())
        || !status.path("iteration").isNumber()
        || (status.has(Checksum.KEY)
            ? Checksum.fails(status)
            : TrainLog.of(dir).contradicts(status.path("test")))) {
      throw new InputException(
          file + " is missing, edited or damaged. The run's train command writes it again.");
    }
    status.remove(List.of(Checksum.KEY, HISTORY_CHECKSUM));
    return status.path("state").asText().equals(TRAINING) && !held
        ? status.put("state", "stopped")
        : status;
  }

  /** Replaces the status. */
  public void mark(String state, long iteration, @Nullable String message, Map<String, ?> results) {
    ObjectNode status =
        Json.object().put("state", state).put("iteration", iteration).put("message", message);
    results.forEach((name, value) -> status.set(name, Json.tree(value)));
    if (!state.equals(TRAINING)) {
      status.put(HISTORY_CHECKSUM, historyChecksum(iteration));
    }
    Disk.keepText(dir.resolve(STATUS), Json.indented(Checksum.added(status)));
  }

  /** Replaces the config. */
  public void describe(Checkpoint.Origin origin, Map<String, Object> given) {
    Path checkpoints = checkpoints().dir();
    if (!Files.isDirectory(checkpoints)) {
      Disk.keep(checkpoints, () -> Files.createDirectory(checkpoints));
    }
    RunConfig.write(dir.resolve(CONFIG), origin, given);
  }

  /** Tells whether starting from nothing would write over weights or a history. */
  public boolean holdsWork() {
    return Files.exists(checkpoints().file(BEST))
        || !history().isEmpty()
        || Json.parseOrMissing(Disk.text(dir.resolve(STATUS))).path("iteration").asLong() > 0;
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
