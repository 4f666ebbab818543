package org.maml4j.internal.episodes;

/**
 * A network whose running statistics are frozen parameters, as a pretrained backbone's are under
 * PyTorch's {@code eval()}.
 *
 * @param used whether they normalise every pass, or are only carried along
 */
public record FixedStatistics(Network network, boolean used) implements Wrapper {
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
      NormRule given =
          BatchNorm.byGiven(
              (layer, step) ->
                  Autograd.constants(
                      scope,
                      List.of(
                          parameters.get(layer + ".running_mean"),
                          parameters.get(layer + ".running_var"))));
      return pass.apply(Recorder.replacing(context, given));
    }
  }
}
