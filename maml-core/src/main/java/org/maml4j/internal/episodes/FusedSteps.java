package org.maml4j.internal.episodes;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.fused.FusedLoop;

/**
 * An algorithm of plain steps, whose micro-batches libtorch's fused loop takes many tasks at a
 * time.
 */
public record FusedSteps(
    BatchAlgorithm algorithm, FusedLoop loop, InnerSettings training, InnerSettings testing)
    implements BatchAlgorithm {

  @Override
  public Map<String, PlainArray> init(long seed) {
    return algorithm.init(seed);
  }

  @Override
  public Set<String> frozen() {
    return algorithm.frozen();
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
    return algorithm.adapt(state, supportX, labels);
  }
}
