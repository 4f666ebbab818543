package org.maml4j.internal.episodes;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.batches.InnerLoop;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;

/**
 * MAML (Finn, Abbeel and Levine, 2017), and its first-order form when the settings say so: the
 * state is the network's initial weights, and the meta-loss is the query loss after adaptation.
 */
public record MamlAlgorithm(
    Network network, InnerLoop loop, InnerSettings training, InnerSettings testing)
    implements BatchAlgorithm {
  @Override
  public Map<String, PlainArray> init(long seed) {
    Map<String, PlainArray> weights = network.init(seed);
    // A mistyped pattern is reported here, before any training.
    training.adaptation().adapted(network, weights.keySet());
    return weights;
  }

  @Override
  public Set<String> frozen() {
    return network.frozen();
  }

  @Override
  public Update step(Parameters state, MicroBatch batch) {
    return loop.metaGradient(state, batch, training);
  }

  @Override
  public List<List<Outcome>> evaluate(Parameters state, MicroBatch batch, boolean everyStep) {
    return loop.evaluate(state, batch, testing, everyStep);
  }

  @Override
  public Classifier adapt(Parameters state, PlainArray supportX, PlainArray labels) {
    return FineTuned.of(network, state, testing, supportX, labels);
  }
}
