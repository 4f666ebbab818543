package org.maml4j.experiments.internal.run;

import ai.djl.ndarray.types.DataType;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.maml4j.Algorithm;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.resolve.ComputeOptions;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.fused.FusedLoop;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.simd.SimdLoop;
import org.maml4j.internal.tape.LibraryEngine;
import org.maml4j.internal.tape.TapeTrial;
import org.maml4j.kernels.internal.VectorSupport;
import org.maml4j.rl.PolicyMethod;
import org.maml4j.rl.internal.DensePolicy;
import org.maml4j.spec.Trait;

/**
 * The inner loop and the kernels that a run takes, by a fixed rule: the first of these that is
 * allowed and can run. They are the fused loop on our kernels, the tape, the fused loop on
 * libtorch's, and autograd.
 *
 * @param reason why it is not an earlier one
 * @param advice how to get our kernels, if the JVM alone is in the way
 */
public record InnerPath(String loop, boolean simd, String reason, Optional<String> advice) {
  static final String FUSED = "fused";
  static final String TAPE = "tape";
  static final String AUTOGRAD = "autograd";
  private static final String AUTO = "auto";

  /** Chooses, or says why what was asked for cannot run. It builds no built-in layer's weights. */
  static InnerPath of(MethodRequest request, Algorithm algorithm) {
    RunSpec run = request.run();
    String kernels = run.compute().kernels();
    String loop = run.method().innerLoop();
    Ours ours =
        kernels.equals(ComputeOptions.LIBTORCH)
            ? Ours.none("its plan has --kernels libtorch, given now or kept from the run's start")
            : onOurKernels(request, algorithm);
    Optional<String> obstacle = ours.obstacle();
    boolean insists = insists(run);
    if (insists && obstacle.isPresent()) {
      throw new InputException(
          loop.equals(TAPE)
              ? "--inner-loop tape cannot run, as %s. Use auto or autograd."
                  .formatted(obstacle.get())
              : "--kernels simd cannot run, as %s. --kernels auto takes libtorch instead."
                  .formatted(obstacle.get()));
    }
    Optional<String> remedy =
        insists || ours.loop() == null
            ? Optional.empty()
            : obstacle.isEmpty() ? MemoryEstimate.largerHeap(request) : VectorSupport.remedy();
    if (ours.loop() != null && obstacle.isEmpty() && remedy.isEmpty()) {
      return new InnerPath(ours.loop(), true, ours.reason(), Optional.empty());
    }
    return new InnerPath(
        onLibtorch(request, algorithm),
        false,
        // The advice has the way out, so the reason need not repeat it.
        obstacle
            .map(cause -> remedy.isPresent() ? cause.replaceFirst(";.*", "") : cause)
            .orElse("Java's heap is too small for our own kernels"),
        remedy.map(
            flag ->
                "This run takes libtorch's kernels. Start a new run with %s for our own, which are faster."
                    .formatted(flag)));
  }

  /** Says why our kernels cannot run this here. */
  static Optional<String> obstacle(MethodRequest request) {
    return onOurKernels(request, request.run().method().spec().create(request)).obstacle();
  }

  /** The loop that our kernels would run in a JVM that has them, and why; or why there is none. */
  private record Ours(@Nullable String loop, String reason) {
    static Ours none(String reason) {
      return new Ours(null, reason);
    }

    Optional<String> obstacle() {
      return loop == null
          ? Optional.of(reason)
          : loop.equals(TAPE) ? LibraryEngine.obstacle() : VectorSupport.obstacle();
    }
  }

  private static Ours onOurKernels(MethodRequest request, Algorithm algorithm) {
    RunSpec run = request.run();
    Hardware hardware = run.compute().hardware().get();
    String asked = run.method().innerLoop();
    if (hardware.devices().get(0).isGpu()) {
      return Ours.none("our kernels compute only on a CPU");
    } else if (hardware.precision() != DataType.FLOAT32 || run.compute().bfloat16()) {
      return Ours.none("our kernels compute only in --precision fp32");
    } else if (asked.equals(AUTOGRAD)) {
      return Ours.none("--inner-loop autograd needs libtorch");
    }
    if (algorithm instanceof PolicyMethod) {
      Optional<String> obstacle =
          asked.equals(TAPE)
              ? Optional.of("a policy does not take the tape")
              : DensePolicy.obstacle(request.network());
      return obstacle.map(Ours::none).orElse(new Ours(FUSED, "its policy is dense layers"));
    }
    Optional<String> unfused =
        asked.equals(TAPE)
            ? Optional.of("it has --inner-loop tape")
            : unfused(run, algorithm, plain -> SimdLoop.obstacle(request.network(), plain));
    if (unfused.isEmpty()) {
      return new Ours(FUSED, "it takes plain steps on built-in layers");
    } else if (asked.equals(FUSED)) {
      return Ours.none(unfused.get());
    }
    TapeTrial trial = TapeTrial.of(request.network(), request.input());
    if (trial.obstacle().isPresent()) {
      return Ours.none(trial.obstacle().get());
    }
    return trial.pays() || insists(run)
        ? new Ours(TAPE, unfused.get())
        : Ours.none(unfused.get() + ", and the tape is slower on a network without convolutions");
  }

  private static boolean insists(RunSpec run) {
    return run.compute().kernels().equals(ComputeOptions.SIMD)
        || run.method().innerLoop().equals(TAPE);
  }

  private static String onLibtorch(MethodRequest request, Algorithm algorithm) {
    RunSpec.Method method = request.run().method();
    Optional<String> obstacle =
        unfused(
            request.run(), algorithm, settings -> FusedLoop.obstacle(request.network(), settings));
    if (method.innerLoop().equals(FUSED) && obstacle.isPresent()) {
      throw new InputException(
          "--inner-loop fused cannot run this: " + obstacle.get() + ". Use auto or autograd.");
    }
    // The fused loop runs the body again at each step. Against an algorithm's own way, that pays
    // only for dense layers.
    boolean pays =
        method.spec().has(Trait.PLAIN_STEPS) || request.run().model().spec().has(Trait.DENSE);
    return method.innerLoop().equals(FUSED)
            || (method.innerLoop().equals(AUTO) && pays && obstacle.isEmpty())
        ? FUSED
        : AUTOGRAD;
  }

  /** Says why a fused loop cannot run an algorithm, given what the loop says of its plain steps. */
  private static Optional<String> unfused(
      RunSpec run, Algorithm algorithm, Function<InnerSettings, Optional<String>> loop) {
    RunSpec.Method method = run.method();
    if (run.model().statistics() != RunSpec.Statistics.NONE
        && !method.spec().has(Trait.STATISTICS)) {
      return Optional.of("the run has running statistics");
    }
    return BatchMethod.plain(algorithm, method.training())
        .filter(unused -> !method.spec().has(Trait.STATISTICS))
        .map(loop)
        .orElse(Optional.of("the algorithm does more than take MAML's plain steps"));
  }

  /** Returns the name of the kernels. */
  String kernels() {
    return simd ? ComputeOptions.SIMD : ComputeOptions.LIBTORCH;
  }

  /** Puts the choice into a sentence. */
  String explained() {
    return "The %s loop runs on %s kernels, as %s.".formatted(loop, kernels(), reason);
  }
}
