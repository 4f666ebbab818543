package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.Wrapper;
import org.maml4j.internal.layers.BatchNorm;
import org.maml4j.internal.layers.NormRule;
import org.maml4j.internal.tape.Recorder;
import org.maml4j.internal.torch.Autograd;

/**
 * A network whose running statistics are frozen parameters, as a pretrained backbone's are under
 * PyTorch's {@code eval()}.
 *
 * @param used whether they normalise every pass, or are only carried along
 */
public record FixedStatistics(Network network, boolean used) implements Wrapper {
  /** Tells whether all passes of a network, or of one that it wraps, use such statistics. */
  public static boolean areUsedBy(Network network) {
    return network instanceof FixedStatistics fixed
        ? fixed.used
        : network instanceof Wrapper wrapper && areUsedBy(wrapper.network());
  }

  private RunningStatistics statistics() {
    return new RunningStatistics(network.norms(), 0);
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    Map<String, PlainArray> values = new LinkedHashMap<>(network.init(seed));
    values.putAll(statistics().init(values, network.buffers()));
    return values;
  }

  @Override
  public Set<String> frozen() {
    Set<String> frozen = new HashSet<>(network.frozen());
    frozen.addAll(statistics().names());
    return frozen;
  }

  @Override
  public NDArray body(Parameters parameters, NDArray x, Context context) {
    return run(parameters, x, context, fixed -> network.body(parameters, x, fixed));
  }

  @Override
  public NDArray head(Parameters parameters, NDArray features, Context context) {
    return run(parameters, features, context, fixed -> network.head(parameters, features, fixed));
  }

  @Override
  public NDArray forward(Parameters parameters, NDArray x, Context context) {
    return run(parameters, x, context, fixed -> network.forward(parameters, x, fixed));
  }

  private NDArray run(
      Parameters parameters, NDArray x, Context context, Function<Context, NDArray> pass) {
    if (!used) {
      return pass.apply(context);
    }
    try (NDManager scope = x.getManager().newSubManager()) {
      return pass.apply(Recorder.replacing(context, in(parameters, scope)));
    }
  }

  /** Normalises by the statistics among some parameters. */
  static NormRule in(Parameters parameters, NDManager owner) {
    return BatchNorm.byGiven(
        (layer, step) ->
            Autograd.constants(
                owner,
                List.of(
                    parameters.get(layer + ".running_mean"),
                    parameters.get(layer + ".running_var"))));
  }
}
