package org.maml4j.experiments.internal.run;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.models.internal.TorchNames;
import org.maml4j.spec.ModelSpec;

/** What a network takes from a {@code torch.save} file, and what it does not. */
final class TorchWeights {
  private static final int MOST_LISTED = 6;

  private final Map<String, PlainArray> file;
  private final ModelSpec model;
  private final Map<String, PlainArray> taken = new LinkedHashMap<>();
  private final List<String> anew = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();
  private final Set<String> skipped;
  private final TorchKeys keys;

  /**
   * Matches the file against a run's state.
   *
   * @param head the names of the head's tensors, which start anew where they do not fit
   */
  TorchWeights(
      Map<String, PlainArray> file,
      ModelSpec model,
      Network network,
      Map<String, PlainArray> state,
      List<String> head) {
    this.file = file;
    this.model = model;
    this.skipped = new LinkedHashSet<>(file.keySet());
    Map<String, PlainArray> own = new LinkedHashMap<>(state);
    own.keySet().removeIf(name -> name.contains("/"));
    Map<String, Shape> body = new LinkedHashMap<>();
    own.forEach((name, value) -> body.put(TorchNames.of(model, name), value.shape()));
    if (head.size() < own.size()) {
      head.forEach(name -> body.remove(TorchNames.of(model, name)));
    }
    this.keys = TorchKeys.fit(body, file);
    own.forEach((name, value) -> take(name, value.shape(), head.contains(name)));
    // A layer is taken whole or not at all: a bias may fit where the weights do not.
    for (String name : head) {
      if (anew.stream().anyMatch(other -> layer(other).equals(layer(name)))
          && taken.remove(name) != null) {
        anew.add(name);
        skipped.add(key(name));
      }
    }
    skipped.removeIf(key -> key.endsWith(".num_batches_tracked"));
    network
        .buffers()
        .forEach(
            (name, value) -> {
              if (value.equals(file.get(key(name)))) {
                skipped.remove(key(name));
              }
            });
    noteLeftOvers(body.keySet());
  }

  private String key(String name) {
    return keys.of(TorchNames.of(model, name));
  }

  private static String layer(String name) {
    return name.substring(0, name.lastIndexOf('.') + 1);
  }

  private void take(String name, Shape shape, boolean ofHead) {
    PlainArray found = file.get(key(name));
    if (found != null && found.shape().equals(shape)) {
      taken.put(name, found);
      TorchNames.all(model, name).forEach(each -> skipped.remove(keys.of(each)));
      return;
    }
    anew.add(name);
    // Statistics that are missing show where they would be used.
    if (!ofHead && (found != null || !RunningStatistics.includes(name))) {
      faults.add(
          found == null
              ? key(name) + " is missing"
              : "%s has the shape %s instead of %s".formatted(key(name), found.shape(), shape));
    }
  }

  /** All of ResNet-18 fits a file of ResNet-34, but half of that network is no backbone. */
  private void noteLeftOvers(Set<String> body) {
    Set<String> stages =
        body.stream()
            .map(name -> keys.of(name).substring(keys.added().length()))
            .filter(name -> name.contains("."))
            .map(name -> keys.added() + name.substring(0, name.indexOf('.') + 1))
            .collect(Collectors.toSet());
    for (String key : skipped) {
      if (stages.stream().anyMatch(key::startsWith)
          && !RunningStatistics.includes(key)
          && Objects.requireNonNull(file.get(key)).type().isFloating()
          && faults.stream().noneMatch(fault -> fault.startsWith(key + " "))) {
        faults.add(key + " has no place in the model's body");
      }
    }
  }

  /** Returns the tensors by the network's names, or refuses a body that does not fit whole. */
  Map<String, PlainArray> taken(boolean partial) {
    if (!partial && !faults.isEmpty()) {
      throw new InputException("It does not fit the model: " + listed(faults, "; ") + ".");
    }
    return taken;
  }

  /** Returns the statistics that the state has and the file lacks. */
  List<String> missingStatistics() {
    return anew.stream().filter(RunningStatistics::includes).toList();
  }

  /** Says what was loaded, skipped and started anew. */
  String report() {
    long statistics = taken.keySet().stream().filter(RunningStatistics::includes).count();
    return "loaded %s parameters and %s running statistics%s.\n  Skipped: %s.\n  Started anew: %s."
        .formatted(
            taken.size() - statistics,
            statistics,
            keys.added().isEmpty() ? "" : " from the keys " + keys.added() + "*",
            listed(skipped, ", "),
            listed(anew, ", "));
  }

  private static String listed(Collection<String> items, String separator) {
    String first = items.stream().limit(MOST_LISTED).collect(Collectors.joining(separator));
    int more = items.size() - MOST_LISTED;
    return items.isEmpty()
        ? "nothing"
        : more > 0 ? first + separator + "and " + more + " more" : first;
  }
}
