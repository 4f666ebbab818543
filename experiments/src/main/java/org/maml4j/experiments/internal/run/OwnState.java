package org.maml4j.experiments.internal.run;

import ai.djl.ndarray.types.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.maml4j.PlainArray;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.torch.Layout;

/** Tells by their names which parts of a state belong to the algorithm, and not to the network. */
public final class OwnState {
  /** Starts the names of what only training reads, such as a classifier of the training classes. */
  private static final String TRAINING = "training/";

  /** Starts the names of an optimizer's state, whose parts make sense only together. */
  private static final String CARRIED = "carried/";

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

  /** Names all of a run's carried state if the loaded weights have only a part of it. */
  static List<String> carriedInPart(Map<String, PlainArray> fresh, Map<String, PlainArray> loaded) {
    List<String> names = fresh.keySet().stream().filter(name -> name.startsWith(CARRIED)).toList();
    Map<String, Shape> wanted = Layout.shapesOf(fresh);
    Map<String, Shape> found = Layout.shapesOf(loaded);
    long fitting = names.stream().filter(n -> Objects.equals(wanted.get(n), found.get(n))).count();
    return fitting == 0 || fitting == names.size() ? List.of() : names;
  }

  /**
   * Returns a stored state, with what only training reads taken from a fresh one, and without an
   * optimizer's state that the test does not carry.
   */
  public static Map<String, PlainArray> forTesting(
      Map<String, PlainArray> stored, Map<String, PlainArray> fresh) {
    Map<String, PlainArray> state = new LinkedHashMap<>(stored);
    state.keySet().removeIf(name -> name.startsWith(TRAINING));
    state.keySet().removeIf(name -> name.startsWith(CARRIED) && !fresh.containsKey(name));
    fresh.forEach(
        (name, value) -> state.compute(name, (n, own) -> n.startsWith(TRAINING) ? value : own));
    return state;
  }
}
