package org.maml4j.experiments.internal.run;

import ai.djl.ndarray.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.maml4j.Algorithm;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.resolve.ComputeOptions;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.outer.Computation;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.outer.SimdComputation;
import org.maml4j.internal.outer.TorchComputation;
import org.maml4j.internal.simd.SimdLoop;
import org.maml4j.kernels.internal.VectorSupport;
import org.maml4j.spec.Trait;

/**
 * What computes a run, with the inner loop and the kernels that were chosen for it by a fixed rule.
 */
public record RunMethod(
    Computation computation, String innerLoop, String kernels, List<String> warnings) {
  /** Builds the algorithm, on our own kernels wherever they are allowed and can run it. */
  public static RunMethod of(MethodRequest request) {
    RunSpec run = request.run();
    Algorithm algorithm = run.method().spec().create(request);
    List<String> warnings = new ArrayList<>(request.network().warnings());
    warnings.addAll(algorithm.warnings(request));
    Hardware hardware = run.compute().hardware().get();
    if (takesSimd(request, algorithm, warnings::add)) {
      Sequence network = (Sequence) request.network();
      Computation computation =
          new SimdComputation(
              new SimdLoop(
                  network, VectorSupport.kernels(network.stages().contains(Fixed.MAX_POOL))),
              BatchMethod.plain(algorithm, run.method().training()).orElseThrow(),
              BatchMethod.plain(algorithm, run.method().testing()).orElseThrow(),
              run.outer().optimizer(),
              hardware.workers() * run.compute().plan().intraOpThreads());
      return new RunMethod(computation, BatchMethod.FUSED, ComputeOptions.SIMD, warnings);
    }
    BatchMethod method = BatchMethod.of(request, algorithm);
    return new RunMethod(
        new TorchComputation(method.algorithm(), run.outer().optimizer().onTensors(), hardware),
        method.innerLoop(),
        ComputeOptions.LIBTORCH,
        warnings);
  }

  /** Starts to compile our kernels while the data loads, if the run is likely to take them. */
  static void prepare(RunSpec run) {
    if (run.method().spec().has(Trait.PLAIN_STEPS)
        && !run.compute().kernels().equals(ComputeOptions.LIBTORCH)
        && VectorSupport.obstacle().isEmpty()) {
      VectorSupport.warmUp();
    }
  }

  /** Tells which kernels {@link #of} would take, and builds no weights. */
  static boolean takesSimd(MethodRequest request, Algorithm algorithm, Consumer<String> advise) {
    String asked = request.run().compute().kernels();
    if (asked.equals(ComputeOptions.LIBTORCH)) {
      return false;
    }
    Optional<String> ofRun = obstacle(request, algorithm);
    Optional<String> obstacle = ofRun.or(VectorSupport::obstacle);
    if (asked.equals(ComputeOptions.SIMD) && obstacle.isPresent()) {
      throw new InputException(
          "--kernels simd cannot run, as %s. --kernels auto takes libtorch instead."
              .formatted(obstacle.get()));
    } else if (asked.equals(ComputeOptions.SIMD) || ofRun.isPresent()) {
      return ofRun.isEmpty();
    }
    Optional<String> remedy =
        obstacle.isEmpty() ? MemoryEstimate.largerHeap(request) : VectorSupport.remedy();
    remedy.ifPresent(
        flag ->
            advise.accept(
                "This run takes libtorch's kernels. Start a new run with %s for our own, which are faster."
                    .formatted(flag)));
    return obstacle.isEmpty() && remedy.isEmpty();
  }

  /** Says why our kernels cannot run this here. */
  static Optional<String> obstacle(MethodRequest request) {
    return obstacle(request, request.run().method().spec().create(request))
        .or(VectorSupport::obstacle);
  }

  /** Says why no JVM could run this on our kernels. */
  private static Optional<String> obstacle(MethodRequest request, Algorithm algorithm) {
    RunSpec run = request.run();
    Hardware hardware = run.compute().hardware().get();
    if (hardware.devices().get(0).isGpu()) {
      return Optional.of("they compute only on a CPU");
    } else if (hardware.precision() != DataType.FLOAT32 || run.compute().bfloat16()) {
      return Optional.of("they compute only in --precision fp32");
    } else if (run.method().innerLoop().equals(BatchMethod.AUTOGRAD)) {
      return Optional.of("--inner-loop autograd needs libtorch");
    }
    return BatchMethod.obstacle(
        run.method(), algorithm, plain -> SimdLoop.obstacle(request.network(), plain));
  }
}
