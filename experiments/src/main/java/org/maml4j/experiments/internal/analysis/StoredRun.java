package org.maml4j.experiments.internal.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.catalog.LinearProbe;
import org.maml4j.experiments.internal.options.Assignments;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.OwnOptions;
import org.maml4j.experiments.internal.resolve.PixelOptions;
import org.maml4j.experiments.internal.scores.Means;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.rl.internal.TrialSettings;
import org.maml4j.tasksets.Split;

/**
 * What a run's folder says of it, read once.
 *
 * @param given the names of the options that were not left to their defaults
 * @param status as in {@code status.json}
 * @param validation of the last weights that were validated; missing if there are none
 */
public record StoredRun(
    Path dir,
    Map<String, Object> options,
    Set<String> given,
    Map<String, String> fingerprints,
    JsonNode status,
    JsonNode validation) {
  static final String SEED = "seed";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Best first. Accuracy and loss cannot be compared, so classifiers come before regressors. */
  public static final Comparator<StoredRun> BY_VALIDATION =
      Comparator.comparing(StoredRun::diverged)
          .thenComparing(StoredRun::metric)
          .thenComparingDouble(
              run -> Criterion.ACCURACY.cost(Criterion.ACCURACY.in(run.validation)))
          .thenComparingLong(run -> run.validation.path("non_finite").asLong())
          .thenComparingDouble(run -> Criterion.LOSS.in(run.validation).mean());

  static StoredRun read(Path dir) {
    RunFolder folder = new RunFolder(dir);
    JsonNode status = folder.status();
    JsonNode validation = status.path("validation");
    if (!status.path("state").asText().equals("finished")) {
      for (JsonNode line : folder.history()) {
        validation = line.path("validation").isObject() ? line.path("validation") : validation;
      }
    }
    return new StoredRun(
        dir,
        Assignments.spread(OwnOptions.completed(folder.options())),
        Assignments.spread(folder.given()).keySet(),
        folder.fingerprints(),
        status,
        validation);
  }

  /** Reads each folder once, however often and by whatever path it is named. */
  public static List<StoredRun> readAll(List<Path> dirs) {
    Map<Path, StoredRun> runs = new LinkedHashMap<>();
    for (Path named : dirs) {
      Path dir = RunFolder.at(named).dir();
      runs.computeIfAbsent(real(dir), same -> read(dir));
    }
    return List.copyOf(runs.values());
  }

  private static Path real(Path dir) {
    try {
      return dir.toRealPath();
    } catch (IOException reportedOnReading) {
      return dir;
    }
  }

  /** Returns its folder's name. */
  public String name() {
    return String.valueOf(dir.toAbsolutePath().normalize().getFileName());
  }

  /** Returns a word such as {@code finished}. */
  public String state() {
    return status.path("state").asText();
  }

  boolean finished() {
    return state().equals("finished");
  }

  boolean diverged() {
    return state().equals("diverged");
  }

  /** Returns how far it has come. */
  public long iteration() {
    return status.path("iteration").asLong();
  }

  /** Returns what it is judged by. */
  public Criterion metric() {
    boolean classifies =
        options.containsKey("ways") || LinearProbe.DATA.name().equals(options.get("dataset"));
    // Every method that learns from rewards has these two options.
    boolean rewarded =
        options.containsKey(TrialSettings.DISCOUNT.name())
            && options.containsKey(TrialSettings.LAMBDA.name());
    return classifies ? Criterion.ACCURACY : rewarded ? Criterion.RETURN : Criterion.LOSS;
  }

  /** Returns the last weights' figure, with its interval over tasks. */
  public Estimate score(Split split) {
    return metric().in(split == Split.TEST ? status.path("test") : validation);
  }

  /**
   * Tells whether its figures let a query see the others. An older run says so only by its norm.
   */
  public boolean isTransductive() {
    JsonNode known = status.path(status.path("test").isObject() ? "test" : "validation");
    return known.path(Means.TRANSDUCTIVE).asBoolean("transductive".equals(options.get("norm")));
  }

  /** Returns the test's figure where no query sees another, if there is one. */
  public Estimate inductiveTest() {
    return metric().in(status.path(isTransductive() ? "test_inductive" : "test"));
  }

  /** Refuses a run that has no final figure on a split, unless it has diverged. */
  void requireResult(Split split, String otherwise) {
    if (!finished() && !diverged()) {
      throw new InputException(
          "The run %s has not finished: it is at iteration %s. Train it to the end, or leave it out."
              .formatted(name(), iteration()));
    } else if (finished() && !score(split).exists()) {
      throw new InputException(
          "The run %s has no %s result. Repeat its command with that turned on, or %s."
              .formatted(name(), split.name().toLowerCase(Locale.ROOT), otherwise));
    }
  }

  /** Returns all that bears on the results: such options, and the hashes of what they point to. */
  public Map<String, Object> setting() {
    Map<String, Object> setting = new LinkedHashMap<>(options);
    Stream.of(Group.values())
        .flatMap(group -> Options.in(group).stream())
        .filter(option -> option.role() == Role.ENVIRONMENT || option.role() == Role.PLAN)
        .forEach(option -> setting.remove(option.name()));
    fingerprints.forEach(
        (name, hash) ->
            setting.put(name + "-hash", hash.substring(0, Math.min(12, hash.length()))));
    return setting;
  }

  /** Returns what decides the validation and test tasks. */
  Map<String, Object> tasks() {
    Map<String, Object> tasks = setting();
    Set<String> names = new HashSet<>(Set.of("data-hash", "ways", "test-shots", "test-queries"));
    names.addAll(List.of("sampler", "within-parent", "dirichlet-queries"));
    Options.in(Group.DATA).forEach(option -> names.add(option.name()));
    PixelOptions.OPTIONS.forEach(option -> names.remove(option.name()));
    tasks.keySet().retainAll(names);
    return tasks;
  }

  Map<String, @Nullable Object> toMap(List<String> columns) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("run", name());
    json.put("dir", dir.toString());
    json.put("state", state());
    json.put("iteration", iteration());
    json.put("message", status.path("message").textValue());
    json.put("options", Columns.pick(setting(), columns));
    json.put("validation", plain(validation));
    json.put("test", plain(status.path("test")));
    json.put("test_inductive", plain(status.path("test_inductive")));
    json.put("best", plain(status.path("best")));
    return json;
  }

  private static @Nullable Object plain(JsonNode node) {
    return node.isObject() ? JSON.convertValue(node, Object.class) : null;
  }
}
