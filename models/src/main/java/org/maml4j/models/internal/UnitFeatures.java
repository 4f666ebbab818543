package org.maml4j.models.internal;

import ai.djl.ndarray.NDArray;
import java.util.Map;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;

/**
 * Another network, whose features are scaled to one length. From a head of zeros, an inner step
 * then scores a query by its cosine with each class's examples, before anything has been
 * meta-learned.
 *
 * @param length the longer, the sharper the answers
 */
record UnitFeatures(Network network, double length) implements Network {

  @Override
  public Map<String, PlainArray> init(long seed) {
    return network.init(seed);
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    NDArray features = network.body(parameters, x, context);
    // The small term keeps the gradient of a row of zeros finite.
    return features.mul(
        features.square().sum(new int[] {1}, true).add(1e-12).pow(-0.5).mul(length));
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    return network.head(parameters, features, context);
  }
}
