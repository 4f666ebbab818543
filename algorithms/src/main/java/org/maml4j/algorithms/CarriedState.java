package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.optim.Optimizer;

/**
 * One task's inner steps, with an optimizer that starts from the state that earlier tasks left.
 * That state is stored beside the weights, and the outer step moves both towards the tasks' mean.
 * So the tasks of a meta-batch stay independent, and may run in any order.
 */
final class CarriedState {
  /** How many steps the state has seen, which Adam's bias correction needs. */
  private static final String STEPS = "carried/steps";

  private final Episode episode;
  private final Learner learner;
  private final Optimizer optimizer;
  private final NDManager owner;
  private final long earlierSteps;
  private final Map<String, NDArray> moved = new LinkedHashMap<>();

  CarriedState(Episode episode, Learner learner) {
    this.episode = episode;
    this.learner = learner;
    this.optimizer = episode.adaptation().optimizer();
    this.owner = episode.tensor(PlainArray.of(new double[1], 1)).getManager();
    this.earlierSteps = Math.round(PlainArray.of(episode.state(STEPS)).toDoubles()[0]);
  }

  static Map<String, PlainArray> init(Algorithm.Setup setup) {
    Map<String, PlainArray> state = new TreeMap<>();
    state.put(STEPS, PlainArray.of(new double[1], 1));
    for (String slot : setup.adaptation().optimizer().slots()) {
      setup.adapted().forEach((n, w) -> state.put(key(slot, n), PlainArray.filled(0, w.shape())));
    }
    return state;
  }

  private static String key(String slot, String weight) {
    return "carried/" + slot + "/" + weight;
  }

  void adapt(NDArray loss) {
    learner.adapt(loss, this::next);
  }

  private NDArray next(String name, NDArray weight, NDArray gradient) {
    NDList state = new NDList();
    for (String slot : optimizer.slots()) {
      state.add(moved.computeIfAbsent(key(slot, name), key -> keep(episode.state(key))));
    }
    NDList result = optimizer.update(weight, gradient, state, earlierSteps + learner.steps() + 1);
    for (int i = 0; i < state.size(); i++) {
      moved.put(key(optimizer.slots().get(i), name), keep(result.get(i + 1)));
    }
    state.close();
    return result.head();
  }

  /** Returns the values without their graph, and outside the step that is about to be freed. */
  private NDArray keep(NDArray tensor) {
    NDArray kept = tensor.stopGradient();
    kept.attach(owner);
    return kept;
  }

  /** Returns the state at the start less the state now. */
  Parameters difference() {
    Map<String, NDArray> difference = new LinkedHashMap<>();
    moved.forEach((key, now) -> difference.put(key, keep(episode.state(key)).sub(now)));
    difference.put(STEPS, episode.tensor(PlainArray.of(new double[] {-learner.steps()}, 1)));
    return Parameters.of(difference);
  }
}
