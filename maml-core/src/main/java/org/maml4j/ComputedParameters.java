package org.maml4j;

import ai.djl.ndarray.NDArray;
import java.util.function.UnaryOperator;
import org.maml4j.internal.Wrapper;

/** A network whose parameters are a function of those that it is given. */
record ComputedParameters(Network network, UnaryOperator<Parameters> compute) implements Wrapper {
  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    return network.body(compute.apply(parameters), x, context);
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    return network.head(compute.apply(parameters), features, context);
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return network.forward(compute.apply(parameters), x, context);
  }
}
