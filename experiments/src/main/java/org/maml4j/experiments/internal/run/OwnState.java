package org.maml4j.experiments.internal.run;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.maml4j.PlainArray;
import org.maml4j.internal.episodes.RunningStatistics;

/** Tells by their names which parts of a state belong to the algorithm, and not to the network. */
public final class OwnState {
  /** Starts the names of what only training reads, such as a classifier of the training classes. */
  private static final String TRAINING = "training/";

  private OwnState() {}

  static boolean includes(String name) {
    return name.contains("/") || RunningStatistics.includes(name);
  }

  /**
   * Tells whether a loaded tensor serves only training, and is for other classes than the run's.
   */
  static boolean isForOtherClasses(String name, PlainArray loaded, Map<String, PlainArray> fresh) {
    PlainArray own = fresh.get(name);
    return name.startsWith(TRAINING) && own != null && !own.shape().equals(loaded.shape());
  }

  /** Returns how a tensor starts that loaded weights lack. A step's copy follows its original. */
  static PlainArray startOf(
      String name, Map<String, PlainArray> fresh, Map<String, PlainArray> loaded) {
    PlainArray initial = Objects.requireNonNull(fresh.get(name));
    PlainArray original = loaded.get(name.replaceFirst("^step-\\d+/", ""));
    return original != null && original.shape().equals(initial.shape()) ? original : initial;
  }

  /** Returns a stored state, with what only training reads taken from a fresh one. */
  public static Map<String, PlainArray> forTesting(
      Map<String, PlainArray> stored, Map<String, PlainArray> fresh) {
    Map<String, PlainArray> state = new LinkedHashMap<>(stored);
    state.keySet().removeIf(name -> name.startsWith(TRAINING));
    fresh.forEach(
        (name, value) -> state.compute(name, (n, own) -> n.startsWith(TRAINING) ? value : own));
    return state;
  }
}
