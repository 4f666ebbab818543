package org.maml4j.experiments.internal.resolve;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.LinearProbe;
import org.maml4j.experiments.internal.heads.HeadSettings;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.outer.Clipping;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.outer.OptimizerSettings;
import org.maml4j.internal.outer.Plan;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;

/**
 * All that a run's options say, resolved once. What trains and tests reads this, and no option.
 *
 * @param config every option that has a value, to store and to report
 * @param signed those that enter the signature
 * @param own the values of the options that the three specs declare
 * @param code a hash of the plugins' code; empty without plugins
 */
public record RunSpec(
    Config config,
    Map<String, Object> signed,
    Method method,
    Model model,
    Data data,
    Hyperparameter.Values own,
    Outer outer,
    Periods periods,
    Compute compute,
    Places places,
    String code) {
  /**
   * The algorithm.
   *
   * @param running whether testing normalises by running statistics
   * @param innerLoop {@code auto}, {@code fused}, {@code tape} or {@code autograd}
   */
  public record Method(
      MethodSpec spec,
      InnerSettings training,
      InnerSettings testing,
      boolean running,
      String innerLoop,
      Answering answering) {}

  /**
   * How an evaluation departs from the algorithm.
   *
   * @param single whether queries come one at a time
   * @param laterRate the share of the rate that a policy's steps beyond the trained ones take
   */
  public record Answering(Optional<HeadSettings> head, boolean single, double laterRate) {}

  /** The network, and the file of its initial weights. */
  public record Model(
      ModelSpec spec,
      Optional<Integer> width,
      double dropout,
      Optional<Path> init,
      boolean initPartial,
      List<String> frozen,
      Statistics statistics,
      boolean taskNorm,
      boolean unitScales) {}

  /** What a run does about the running statistics of its norms. */
  public enum Statistics {
    NONE,
    TRACKED,
    FIXED
  }

  /**
   * The data.
   *
   * @param ways that the head has outputs for: the most of a test task, or more; 1 without classes
   * @param pixels how an image is prepared; null without images
   * @param source gives a builder on which all is set but who hears of its progress
   */
  public record Data(
      DataSpec spec,
      Optional<Path> dir,
      int ways,
      Largest largest,
      @Nullable Preprocessing pixels,
      Supplier<Tasksets.Builder> source) {
    /** Refuses an environment, for a command that needs examples. */
    public void requireExamples() {
      if (spec.has(Trait.ENVIRONMENT)) {
        throw new InputException(
            "%s is an environment, and has no examples. Test a policy with eval, and draw its rollouts with report."
                .formatted(spec));
      }
    }
  }

  /**
   * The most examples in a task's sets.
   *
   * @param support of a training task, as are the queries
   * @param tested in either set of a validation or test task
   * @param headWays the head's outputs if no task uses them all, and otherwise 0
   */
  public record Largest(long support, long queries, long tested, int headWays) {}

  /** The outer step. */
  public record Outer(
      OptimizerSettings optimizer,
      Schedule schedule,
      Clipping clipping,
      int batchSize,
      long seed) {}

  /**
   * How the work is cut up, and who does it.
   *
   * @param kernels {@code auto}, {@code simd} or {@code libtorch}
   */
  public record Compute(
      Plan plan, Supplier<Hardware> hardware, boolean bfloat16, boolean onSpark, String kernels) {}

  /** Where the run is kept, whether it starts again, and the jars of its plugins. */
  public record Places(Path runsDir, boolean fresh, List<String> jars) {}

  /** Resolves a config, or says why its options do not go together. */
  public static RunSpec of(Config config) {
    return of(Options.resolve(config));
  }

  static RunSpec of(Settings s) {
    EnvironmentOptions.requireFit(s);
    Hyperparameter.Values own = OwnOptions.values(s);
    RunSpec run =
        new RunSpec(
            Config.of(s.toMap()),
            Collections.unmodifiableMap(s.signed()),
            InnerOptions.read(s),
            ModelOptions.read(s),
            DataOptions.read(s, own),
            own,
            OuterOptions.read(s),
            Periods.of(s),
            ComputeOptions.read(s),
            new Places(
                Path.of(s.get(RunOptions.RUNS_DIR)),
                s.find(RunOptions.FRESH).orElse(false),
                s.find(OwnOptions.JARS).orElse(List.of())),
            OwnOptions.code(s));
    LinearProbe.requireAllOrNone(run.method.spec(), run.data.spec(), run.model.spec());
    return run;
  }

  /**
   * Returns the options, with the inner loop and the kernels that were chosen in place of {@code
   * auto}.
   */
  public Config configOn(String innerLoop, String kernels) {
    return config
        .with(InnerOptions.INNER_LOOP.name(), innerLoop)
        .with(ComputeOptions.KERNELS.name(), kernels);
  }

  /** Returns this run with a head for so many ways, of which a task may have fewer. */
  public RunSpec withHead(int ways) {
    Method headed =
        new Method(
            method.spec(),
            method.training().forWays(ways),
            method.testing().forWays(ways),
            method.running(),
            method.innerLoop(),
            method.answering());
    return new RunSpec(
        config, signed, headed, model, data, own, outer, periods, compute, places, code);
  }

  /** Returns a config that names this data, such that it is found from any working directory. */
  public Config naming(Config given) {
    Config named = given.with(DataOptions.DATASET.option().name(), data.spec().name());
    return data.dir()
        .filter(dir -> !data.spec().has(Trait.USUAL_PLACE))
        .map(dir -> named.with(DataOptions.DATA_DIR.name(), dir.toAbsolutePath()))
        .orElse(named);
  }
}
