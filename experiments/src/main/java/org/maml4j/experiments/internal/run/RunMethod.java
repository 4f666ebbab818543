package org.maml4j.experiments.internal.run;

import java.util.ArrayList;
import java.util.List;
import org.maml4j.Algorithm;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.catalog.Environments;
import org.maml4j.experiments.internal.resolve.ComputeOptions;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.outer.Computation;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.outer.SimdComputation;
import org.maml4j.internal.outer.TorchComputation;
import org.maml4j.internal.simd.SimdLoop;
import org.maml4j.kernels.internal.VectorSupport;
import org.maml4j.rl.Environment;
import org.maml4j.rl.Policy;
import org.maml4j.rl.PolicyMethod;
import org.maml4j.rl.internal.DensePolicy;
import org.maml4j.rl.internal.FlatWeights;
import org.maml4j.rl.internal.PolicyComputation;
import org.maml4j.rl.internal.TrialSettings;
import org.maml4j.rl.internal.Trials;
import org.maml4j.spec.Trait;

/** What computes a run, on the path that was chosen for it. */
public record RunMethod(Computation computation, InnerPath path, List<String> warnings) {

  /** Builds the algorithm, on our own kernels wherever they are allowed and can run it. */
  public static RunMethod of(MethodRequest request) {
    RunSpec run = request.run();
    Algorithm algorithm = request.algorithm();
    List<String> warnings = new ArrayList<>(request.network().warnings());
    warnings.addAll(algorithm.warnings(request));
    InnerPath path = InnerPath.of(request, algorithm);
    path.advice().ifPresent(warnings::add);
    Hardware hardware = run.compute().hardware().get();
    if (run.method().spec().has(Trait.REWARDS)) {
      return new RunMethod(ofPolicy(request, algorithm, path.simd(), hardware), path, warnings);
    }
    Computation computation =
        path.simd() && path.loop().equals(InnerPath.FUSED)
            ? new SimdComputation(
                new SimdLoop((Sequence) request.network()),
                BatchMethod.plain(algorithm, run.method().training()).orElseThrow(),
                BatchMethod.plain(algorithm, run.method().testing()).orElseThrow(),
                run.outer().optimizer(),
                hardware.workers() * run.compute().plan().intraOpThreads())
            : new TorchComputation(
                BatchMethod.of(request, algorithm, path),
                run.outer().optimizer().onTensors(),
                hardware);
    return new RunMethod(computation, path, warnings);
  }

  private static Computation ofPolicy(
      MethodRequest request, Algorithm algorithm, boolean simd, Hardware hardware) {
    RunSpec run = request.run();
    if (!(algorithm instanceof PolicyMethod method)) {
      throw new InputException(
          "The method %s has Trait.REWARDS. Make it a PolicyMethod."
              .formatted(run.method().spec()));
    }
    Environment environment = Environments.behind(run.data().source().get());
    Policy policy = new Policy(request.network(), environment.actions());
    DensePolicy dense = simd ? new DensePolicy(policy, VectorSupport.kernels(false)) : null;
    return new PolicyComputation(
        new Trials(
            method, policy, environment, FlatWeights.of(policy, hardware.precision()), dense),
        TrialSettings.of(run.method().training(), request.steps(), 1, request),
        TrialSettings.of(
            run.method().testing(), request.steps(), run.method().answering().laterRate(), request),
        run.outer().optimizer().onTensors(),
        hardware.workers());
  }

  /** Starts to compile our kernels while the data loads, if the run is likely to take them. */
  public static void prepare(RunSpec run) {
    if (!run.compute().kernels().equals(ComputeOptions.LIBTORCH)
        && !run.method().innerLoop().equals(InnerPath.AUTOGRAD)
        && (run.method().spec().has(Trait.PLAIN_STEPS) || !run.model().spec().has(Trait.DENSE))
        && VectorSupport.obstacle().isEmpty()) {
      VectorSupport.warmUp();
    }
  }
}
