package org.maml4j.experiments.internal.run;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.maml4j.Algorithm;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.resolve.ComputeOptions;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.episodes.BatchAlgorithm;
import org.maml4j.internal.episodes.FusedSteps;
import org.maml4j.internal.episodes.TaskByTask;
import org.maml4j.internal.fused.FusedLoop;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.simd.KernelEngine;
import org.maml4j.internal.tape.LibraryEngine;
import org.maml4j.spec.Trait;

/** A run's algorithm over micro-batches of tensors. */
public final class BatchMethod {
  private BatchMethod() {}

  /** Builds it for single support sets. The tape serves a run whose plan has our own kernels. */
  public static BatchAlgorithm forPredicting(MethodRequest request) {
    Algorithm algorithm = request.run().method().spec().create(request);
    return of(request, algorithm, false, engine(request.run()));
  }

  /**
   * Returns the tape's engine for what is done with a run's weights, if its plan and this JVM
   * allow.
   */
  public static @Nullable PassEngine engine(RunSpec run) {
    return run.compute().kernels().equals(ComputeOptions.LIBTORCH)
            || run.method().innerLoop().equals(InnerPath.AUTOGRAD)
            || LibraryEngine.obstacle().isPresent()
        ? null
        : KernelEngine.whereItPays();
  }

  static BatchAlgorithm of(MethodRequest request, Algorithm algorithm, InnerPath path) {
    return of(
        request,
        algorithm,
        path.loop().equals(InnerPath.FUSED),
        path.simd() ? KernelEngine.always() : null);
  }

  private static BatchAlgorithm of(
      MethodRequest request, Algorithm algorithm, boolean fused, @Nullable PassEngine engine) {
    RunSpec.Method method = request.run().method();
    boolean onlyPlain =
        plain(algorithm, method.training()).isPresent()
            && method.spec().has(Trait.PLAIN_STEPS)
            && request.run().model().statistics() != RunSpec.Statistics.TRACKED;
    if (method.training().recompute()
        && !(onlyPlain && request.adaptation().optimizer().slots().isEmpty())) {
      throw new InputException(
          "--checkpoint-inner-steps needs MAML's plain steps, and an inner optimizer without state."
              + " Leave it out.");
    } else if (algorithm instanceof BatchAlgorithm batched) {
      return batched;
    }
    UnaryOperator<InnerSettings> settings =
        given -> {
          InnerSettings own = onlyPlain ? plain(algorithm, given).orElseThrow() : given;
          return engine == null ? own.with(own.adaptation().autograd()) : own;
        };
    TaskByTask tasks =
        new TaskByTask(
            algorithm,
            request.network(),
            settings.apply(method.training()),
            settings.apply(method.testing()),
            request.statistics(),
            method.running());
    tasks = onlyPlain ? tasks.ofPlainSteps() : tasks;
    if (fused) {
      return new FusedSteps(
          tasks,
          FusedLoop.of(request.network()),
          plain(algorithm, method.training()).orElseThrow(),
          plain(algorithm, method.testing()).orElseThrow());
    }
    return engine == null ? tasks : tasks.on(engine);
  }

  static Optional<InnerSettings> plain(Algorithm algorithm, InnerSettings settings) {
    return algorithm.plainSteps(settings.adaptation()).map(settings::with);
  }
}
