package org.maml4j.experiments.internal.resolve;

import ai.djl.Device;
import ai.djl.ndarray.types.DataType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Mark;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.outer.Plan;
import org.maml4j.internal.torch.Torch;
import org.maml4j.spec.Trait;

/** The options that say how the work is cut up, and who does it. */
public final class ComputeOptions {
  /** The name of our own kernels. */
  public static final String SIMD = "simd";

  /** The name of libtorch's. */
  public static final String LIBTORCH = "libtorch";

  private static final Kind<Integer> THREADS = Kind.count(1, 1024);
  private static final String CHOSEN = "from the model, the meta-batch size and the cores";

  private static final Option<String> PRECISION =
      Option.of(
              "precision",
              Kind.oneOf(List.of("fp32", "fp64", "bf16")),
              "fp32, fp64, or bf16: bfloat16 products with float32 weights and statistics.")
          .orElse("fp32")
          .in(Group.COMPUTING, Role.SIGNATURE, Mark.EXTRACTION);
  private static final Option<String> DEVICE =
      Option.of(
              "device",
              Kind.oneOf(List.of("cpu", "gpu")),
              "cpu, or gpu for all CUDA devices present. gpu is untested.")
          .orElse("cpu")
          .in(Group.COMPUTING, Role.PLAN, Mark.PREDICTION, Mark.EXTRACTION);
  static final Option<String> KERNELS =
      Option.of(
              "kernels",
              Kind.oneOf(List.of("auto", SIMD, LIBTORCH)),
              "simd is our own vector code, for fp32 on a CPU; auto takes it wherever it can run.")
          .orElse("auto")
          .in(Group.COMPUTING, Role.PLAN);

  private static final Option<String> BACKEND =
      Option.of(
              "backend",
              Kind.oneOf(List.of("threads", "spark")),
              "threads, or spark under spark-submit. With the same plan, this changes no bit of the"
                  + " result.")
          .orElse("threads")
          .in(Group.COMPUTING, Role.ENVIRONMENT);
  private static final Option<Integer> MICRO_BATCH =
      Option.of(
              "micro-batch",
              OuterOptions.META_BATCH_SIZE.kind(),
              "Tasks that a worker takes at a time. Memory follows this.")
          .orElse(CHOSEN, s -> chosen(s).microBatch())
          .in(Group.COMPUTING, Role.PLAN);
  private static final Option<Integer> INTRA_OP_THREADS =
      Option.of(
              "intra-op-threads",
              THREADS,
              "Threads inside each of libtorch's operations; simd takes as many more workers"
                  + " instead.")
          .orElse(CHOSEN, s -> chosen(s).intraOpThreads())
          .in(Group.COMPUTING, Role.PLAN, Mark.PREDICTION);
  private static final Option<Integer> WORKERS =
      Option.of(
              "workers",
              THREADS,
              "Threads that take micro-batches. This changes no bit of the result.")
          .orElse(
              "cores / intra-op threads, or one for each GPU",
              s -> onGpu(s) ? gpus().size() : Math.max(1, cores() / s.get(INTRA_OP_THREADS)))
          .ignoredWithout("--backend threads", s -> !onSpark(s))
          .in(Group.COMPUTING, Role.ENVIRONMENT, Mark.EXTRACTION);

  static final List<Option<?>> OPTIONS =
      List.of(PRECISION, DEVICE, KERNELS, BACKEND, MICRO_BATCH, INTRA_OP_THREADS, WORKERS);

  private ComputeOptions() {}

  private static boolean onSpark(Settings settings) {
    return settings.get(BACKEND).equals("spark");
  }

  /** Reads how the work is cut up. The devices are looked for only when they are needed. */
  static RunSpec.Compute read(Settings s) {
    boolean gpu = onGpu(s);
    DataType type = s.get(PRECISION).equals("fp64") ? DataType.FLOAT64 : DataType.FLOAT32;
    int workers = s.find(WORKERS).orElse(1);
    return new RunSpec.Compute(
        new Plan(s.get(MICRO_BATCH), s.get(INTRA_OP_THREADS)),
        () -> new Hardware(gpu ? gpus() : List.of(Device.cpu()), type, workers),
        s.get(PRECISION).equals("bf16"),
        onSpark(s),
        s.get(KERNELS));
  }

  /** Fits a run's defaults to a part of this machine. The plan that it has stored still holds. */
  public static Config within(int cores, Config config, Map<String, Object> stored) {
    Settings settings = Options.resolve(config);
    if (onGpu(settings)) {
      return config;
    }
    Plan plan = chosen(settings, cores);
    Map<String, Object> options = new HashMap<>();
    options.put(MICRO_BATCH.name(), plan.microBatch());
    options.put(INTRA_OP_THREADS.name(), plan.intraOpThreads());
    options.replaceAll(stored::getOrDefault);
    options.putAll(config.toMap());
    int threads = INTRA_OP_THREADS.parse(options.getOrDefault(INTRA_OP_THREADS.name(), 1));
    options.putIfAbsent(WORKERS.name(), Math.max(1, cores / threads));
    return Config.of(options);
  }

  /** Returns the config under the plan that a run has stored, in all that it does not override. */
  public static Config planned(Config config, Map<String, Object> stored, Consumer<String> warn) {
    Config planned = config;
    for (Map.Entry<String, Object> part : planOf(stored).entrySet()) {
      Object asked = config.toMap().get(part.getKey());
      if (asked == null || asked.equals("auto")) {
        planned = planned.with(part.getKey(), part.getValue());
      } else if (!asked.equals(part.getValue())) {
        warn.accept(
            "--%s %s overrides this run's plan, which has %s. The rounding changes, so the bits will differ from an uninterrupted run's."
                .formatted(part.getKey(), asked, part.getValue()));
      }
    }
    return planned;
  }

  /** Returns the plan among a run's stored options. One that names no kernels is on libtorch. */
  public static Map<String, Object> planOf(Map<String, Object> stored) {
    Map<String, Object> plan = Options.pick(stored, option -> option.role() == Role.PLAN);
    if (!stored.isEmpty()) {
      plan.putIfAbsent(KERNELS.name(), LIBTORCH);
    }
    return plan;
  }

  /** Returns stored options under which our own kernels give way wherever they cannot run. */
  public static Map<String, Object> yielding(Map<String, Object> stored) {
    Map<String, Object> options = new LinkedHashMap<>(stored);
    options.putAll(planOf(stored));
    if (options.replace(KERNELS.name(), SIMD, "auto")) {
      options.put(InnerOptions.INNER_LOOP.name(), "auto");
    }
    return options;
  }

  /** This is asked before anything loads the engine, so it also passes {@code --offline} on. */
  private static boolean onGpu(Settings settings) {
    if (settings.find(DataOptions.OFFLINE).orElse(false)) {
      Torch.forbidDownloads();
    }
    return settings.get(DEVICE).equals("gpu");
  }

  private static List<Device> gpus() {
    List<Device> gpus = Torch.gpus();
    if (gpus.isEmpty()) {
      throw new InputException(
          "--device gpu found no GPU that libtorch can use. It needs an NVIDIA GPU with the CUDA runtime 12.8 or later (found: %s), and a maml.jar that was built with mvn -Pgpu package. Use --device cpu otherwise."
              .formatted(Torch.cudaRuntime().orElse("none")));
    }
    return gpus;
  }

  private static Plan chosen(Settings settings) {
    if (onSpark(settings)) {
      // An executor's task has one core, unless the user gives it more and says so.
      OptionalInt slots = Backend.find().map(Backend::slots).orElse(OptionalInt.empty());
      return new Plan(chosen(settings, slots.orElse(cores())).microBatch(), 1);
    }
    return chosen(settings, onGpu(settings) ? gpus().size() : cores());
  }

  private static Plan chosen(Settings settings, int cores) {
    // Dense layers share one product across tasks. Otherwise small parts keep all workers busy.
    int largest = ModelOptions.MODEL.has(settings, Trait.DENSE) ? 16 : 2;
    return Plan.choose(settings.get(OuterOptions.META_BATCH_SIZE), cores, largest);
  }

  private static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }
}
