package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import org.maml4j.Context;
import org.maml4j.Learner;
import org.maml4j.Losses;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.InnerSettings;

/** A network after some inner steps, with the support set whose statistics it normalises by. */
record FineTuned(Learner learner, PlainArray supportX) implements Classifier {
  /** Takes the inner steps, with as many outputs as the support set has classes. */
  static Classifier of(
      Network network, Parameters start, InnerSettings inner, PlainArray x, PlainArray labels) {
    try (Learner learner =
        Learner.of(
            new FirstOutputs(network, Targets.classes(labels)),
            start,
            inner.adaptation().firstOrder(),
            Context.testing())) {
      for (int step = 0; step < inner.steps(); step++) {
        try (NDArray logits = learner.forward(x);
            NDArray loss = Losses.crossEntropy(logits, labels)) {
          learner.adapt(loss);
        }
      }
      return new FineTuned(learner.clone(), x);
    }
  }

  @Override
  public double[] logits(PlainArray example) {
    // A learner keeps the tensors of its passes until it is closed.
    try (Learner pass = learner.clone()) {
      return PlainArray.of(pass.forward(example, supportX)).toDoubles();
    }
  }

  @Override
  public void close() {
    learner.close();
  }
}
