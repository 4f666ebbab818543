package org.maml4j.experiments.internal.run;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.maml4j.Algorithm;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.batches.InnerLoop;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.episodes.AutogradLoop;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.episodes.MamlAlgorithm;
import org.maml4j.internal.episodes.TaskByTask;
import org.maml4j.internal.tape.FusedLoop;
import org.maml4j.spec.Trait;

/** A run's algorithm over micro-batches, and its inner loop: {@code fused} or {@code autograd}. */
public record BatchMethod(BatchAlgorithm algorithm, String innerLoop, List<String> warnings) {
  private static final String FUSED = "fused";
  private static final String AUTOGRAD = "autograd";

  /** Builds the algorithm, and picks its loop by a fixed rule. */
  public static BatchMethod of(MethodRequest request) {
    RunSpec.Method method = request.run().method();
    Network network = request.network();
    Algorithm algorithm = method.spec().create(request);
    List<String> warnings =
        Stream.concat(network.warnings().stream(), algorithm.warnings(request).stream()).toList();
    Optional<InnerSettings> plain =
        plain(algorithm, method.training()).filter(unused -> !method.spec().has(Trait.STATISTICS));
    Optional<String> obstacle =
        plain.isEmpty()
            ? Optional.of("the algorithm does more than take MAML's plain steps")
            : FusedLoop.obstacle(network, plain.get());
    boolean onlyPlain = plain.isPresent() && method.spec().has(Trait.PLAIN_STEPS);
    // The fused loop runs the body again at each step. Against an algorithm's own way, that pays
    // only for dense layers.
    boolean pays = onlyPlain || request.run().model().spec().has(Trait.DENSE);
    boolean fused =
        method.innerLoop().equals(FUSED)
            || (method.innerLoop().equals("auto") && pays && obstacle.isEmpty());
    if (fused && obstacle.isPresent()) {
      throw new InputException(
          "--inner-loop fused cannot run this: " + obstacle.get() + ". Use auto or autograd.");
    } else if (method.training().recompute()
        && !(onlyPlain && request.adaptation().optimizer().slots().isEmpty())) {
      throw new InputException(
          "--checkpoint-inner-steps needs MAML's plain steps, and an inner optimizer without state."
              + " Leave it out.");
    } else if (fused || onlyPlain) {
      InnerLoop loop = fused ? FusedLoop.of(network) : new AutogradLoop(network);
      return new BatchMethod(
          new MamlAlgorithm(
              network, loop, plain.orElseThrow(), plain(algorithm, method.testing()).orElseThrow()),
          fused ? FUSED : AUTOGRAD,
          warnings);
    }
    return new BatchMethod(
        algorithm instanceof BatchAlgorithm batched
            ? batched
            : new TaskByTask(
                algorithm,
                network,
                method.training(),
                method.testing(),
                request.statistics(),
                method.running()),
        AUTOGRAD,
        warnings);
  }

  private static Optional<InnerSettings> plain(Algorithm algorithm, InnerSettings settings) {
    return algorithm.plainSteps(settings.adaptation()).map(settings::with);
  }
}
