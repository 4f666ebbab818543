package org.maml4j;

import ai.djl.ndarray.NDArray;
import org.maml4j.internal.Targets;

/**
 * One support set, as an {@link Algorithm} meets it: with the meta-parameters and the run's
 * settings for training or for testing. It owns the learners and tensors that it gives out.
 */
public interface Episode {
  /** Returns the inputs to adapt on. */
  PlainArray supportX();

  /** Returns their int64 labels, or real targets. */
  PlainArray supportY();

  /** Returns the number of classes: the highest support label plus one, or 0 in regression. */
  default int ways() {
    return Targets.classes(supportY());
  }

  /** Returns how many inner steps to take. */
  int steps();

  /** Returns the inner optimizer with its rate, and which parameters adapt. */
  Adaptation adaptation();

  /** Returns the run's network. */
  Network network();

  /** Returns the current value of something that {@link Algorithm#init} declared. */
  NDArray state(String name);

  /** Copies an array into a tensor of the weights' precision. */
  default NDArray tensor(PlainArray array) {
    return learner().tensor(array);
  }

  /** Returns the support set's labels as {@code [example, way]}, in the weights' precision. */
  default NDArray oneHot() {
    return tensor(Targets.oneHot(supportY(), false));
  }

  /** Averages the rows of {@code [support example, feature]} by label: {@code [way, feature]}. */
  default NDArray classMeans(NDArray features) {
    return features.transpose().matMul(tensor(Targets.oneHot(supportY(), true))).transpose();
  }

  /** Returns a new learner at the meta-parameters. */
  default Learner learner() {
    return learner(adaptation());
  }

  /** Returns a new learner that adapts otherwise. Outside training it is always first order. */
  Learner learner(Adaptation adaptation);

  /** Returns the cross-entropy for labels, and the mean squared error for real targets. */
  NDArray loss(NDArray outputs, PlainArray targets);

  /** Returns a learner's {@link #loss} on the support set. */
  NDArray supportLoss(Learner learner);

  /** Runs the body at the meta-parameters, normalising as for queries. */
  NDArray features(PlainArray x);

  /**
   * Returns a learner as a model that runs its network, follows its steps, and normalises as the
   * run asks. Its own {@code forward} is always transductive, and so is refused on queries in the
   * other modes.
   */
  TaskModel model(Learner learner);

  /** Offers the model as it is before an inner step, for the scores after each step. Optional. */
  void report(TaskModel model);
}
