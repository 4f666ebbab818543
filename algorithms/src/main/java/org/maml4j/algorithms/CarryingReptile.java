package org.maml4j.algorithms;

import java.util.List;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.spec.MethodSpec;

/** Reptile whose inner optimizer keeps its state from task to task, as in the authors' code. */
record CarryingReptile(Reptile reptile) implements Algorithm {
  static CarryingReptile of(Reptile reptile, MethodSpec.Request run) {
    if (run.adaptation().optimizer().slots().isEmpty()) {
      throw new InputException(
          "Plain inner SGD has no state for --carry-state. Give --carry-state=false, an"
              + " --inner-momentum or --inner-optimizer adam.");
    } else if (!run.interpolates()) {
      // Any other step could make a mean of squares negative, or part the moments from their count.
      throw new InputException(
          "--carry-state needs an outer step that only moves towards the tasks' mean. Give"
              + " --optimizer sgd at rates of 1 or less, without momentum, weight decay or"
              + " clipping; or --carry-state=false.");
    }
    return new CarryingReptile(reptile);
  }

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    return CarriedState.init(setup);
  }

  @Override
  public List<String> warnings(Setup setup) {
    return reptile.warnings(setup);
  }

  @Override
  public TaskModel adapt(Episode episode) {
    Learner learner = episode.learner();
    return Reptile.adapt(episode, learner, new CarriedState(episode, learner)::adapt);
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    Learner learner = episode.learner(episode.adaptation().firstOrder());
    CarriedState state = new CarriedState(episode, learner);
    return reptile.train(episode, learner, state::adapt).with(state.difference());
  }
}
