package org.maml4j.experiments.internal.run;

import java.util.Optional;
import java.util.function.Function;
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

/**
 * A run's algorithm over micro-batches on libtorch, and its inner loop: {@code fused} or {@code
 * autograd}.
 */
public record BatchMethod(BatchAlgorithm algorithm, String innerLoop) {
  static final String FUSED = "fused";
  static final String AUTOGRAD = "autograd";

  /** Builds the algorithm, and picks its loop by a fixed rule. */
  public static BatchMethod of(MethodRequest request) {
    return of(request, request.run().method().spec().create(request));
  }

  static BatchMethod of(MethodRequest request, Algorithm algorithm) {
    RunSpec.Method method = request.run().method();
    Network network = request.network();
    Optional<InnerSettings> plain =
        plain(algorithm, method.training()).filter(unused -> !method.spec().has(Trait.STATISTICS));
    Optional<String> obstacle =
        obstacle(method, algorithm, settings -> FusedLoop.obstacle(network, settings));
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
          fused ? FUSED : AUTOGRAD);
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
        AUTOGRAD);
  }

  /** Says why a fused loop cannot run an algorithm, given what the loop says of its plain steps. */
  static Optional<String> obstacle(
      RunSpec.Method method, Algorithm algorithm, Function<InnerSettings, Optional<String>> loop) {
    return plain(algorithm, method.training())
        .filter(unused -> !method.spec().has(Trait.STATISTICS))
        .map(loop)
        .orElse(Optional.of("the algorithm does more than take MAML's plain steps"));
  }

  static Optional<InnerSettings> plain(Algorithm algorithm, InnerSettings settings) {
    return algorithm.plainSteps(settings.adaptation()).map(settings::with);
  }
}
