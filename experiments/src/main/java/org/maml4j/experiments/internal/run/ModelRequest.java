package org.maml4j.experiments.internal.run;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.episodes.FixedStatistics;
import org.maml4j.internal.episodes.FrozenBody;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.layers.TaskNorm;
import org.maml4j.models.Models;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;

/** What a run builds its network for. */
public record ModelRequest(RunSpec run, Shape input, int outputs) implements ModelSpec.Request {
  /** Takes the outputs that the data needs, unless the run's head has more. */
  public ModelRequest {
    outputs = Math.max(outputs, run.data().largest().headWays());
  }

  @Override
  public int width() {
    return run.model()
        .width()
        .orElseThrow(
            () ->
                new InputException(
                    "The model %s asks for a width. Give its spec Trait.LAYERED, and prefer a width."
                        .formatted(run.model().spec())));
  }

  @Override
  public <T> T get(Hyperparameter<T> option) {
    return run.own().get(option);
  }

  /** Builds the network, with the run's dropout, precision, frozen parameters and statistics. */
  public Network network() {
    Network network = layers();
    List<String> patterns = run.model().frozen();
    if (!patterns.isEmpty()) {
      network = network.freeze(patterns.toArray(String[]::new));
    }
    if (run.model().statistics() == RunSpec.Statistics.FIXED) {
      network = new FixedStatistics(network, run.method().running());
    }
    if (run.model().taskNorm()) {
      network = new TaskNorm(network, run.data().largest().support());
    }
    if (!patterns.isEmpty()) {
      network = FrozenBody.ifFrozen(network, input);
    }
    if (network instanceof FrozenBody && run.model().dropout() > 0) {
      throw new InputException(
          "--dropout would do nothing, since a body that is frozen whole runs as in testing. Leave"
              + " it out.");
    }
    return network;
  }

  private Network layers() {
    Network plain = run.model().spec().create(this);
    if (!plain.norms().isEmpty() && !run.model().spec().has(Trait.BATCH_NORM)) {
      throw new InputException(
          "The model %s has batch norm, which --norm would not reach. Give its spec Trait.BATCH_NORM."
              .formatted(run.model().spec()));
    }
    Network network =
        run.model().dropout() == 0 ? plain : Models.withDropout(plain, run.model().dropout());
    if (run.model().unitScales()) {
      network = sequence(network, "--no-norm-scale", "Leave it out.").withUnitScales();
    }
    return run.compute().bfloat16()
        ? sequence(network, "--precision bf16", "Use fp32.").inBfloat16()
        : network;
  }

  private static Sequence sequence(Network network, String option, String remedy) {
    if (network instanceof Sequence sequence) {
      return sequence;
    }
    throw new InputException(option + " needs a network of built-in layers. " + remedy);
  }
}
