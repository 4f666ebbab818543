package org.maml4j.experiments.internal.setup;

import ai.djl.Device;
import ai.djl.ndarray.types.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.cluster.Cluster;
import org.maml4j.experiments.internal.cluster.Clusters;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.outer.Plan;
import org.maml4j.internal.torch.Torch;

/** The options that say how the work is cut up, and who does it. */
public final class Computing {
  private static final Kind<Integer> THREADS = Kind.count(1, 1024);
  private static final String CHOSEN = "from the model, the meta-batch size and the cores";

  private static final Option<String> PRECISION =
      Option.of(
              "precision",
              Kind.oneOf(List.of("fp32", "fp64", "bf16")),
              "fp32, fp64, or bf16: bfloat16 products with float32 weights and statistics.")
          .orElse("fp32")
          .in(Group.COMPUTING, Role.SIGNATURE);
  private static final Option<String> DEVICE =
      Option.of(
              "device",
              Kind.oneOf(List.of("cpu", "gpu")),
              "cpu, or gpu for all CUDA devices present. gpu is untested.")
          .orElse("cpu")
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
              Course.META_BATCH_SIZE.kind(),
              "Tasks that a worker takes at a time. Memory follows this.")
          .orElse(CHOSEN, s -> chosen(s).microBatch())
          .in(Group.COMPUTING, Role.PLAN);
  private static final Option<Integer> INTRA_OP_THREADS =
      Option.of("intra-op-threads", THREADS, "Threads inside each worker's operations.")
          .orElse(CHOSEN, s -> chosen(s).intraOpThreads())
          .in(Group.COMPUTING, Role.PLAN);
  private static final Option<Integer> WORKERS =
      Option.of(
              "workers",
              THREADS,
              "Threads that take micro-batches. This changes no bit of the result.")
          .orElse(
              "cores / intra-op threads, or one for each GPU",
              s -> onGpu(s) ? gpus().size() : Math.max(1, cores() / s.get(INTRA_OP_THREADS)))
          .ignoredWithout("--backend threads", s -> !onSpark(s))
          .in(Group.COMPUTING, Role.ENVIRONMENT);

  static final List<Option<?>> OPTIONS =
      List.of(PRECISION, DEVICE, BACKEND, MICRO_BATCH, INTRA_OP_THREADS, WORKERS);

  private Computing() {}

  /** Tells whether the work goes to Spark's executors. */
  public static boolean onSpark(Settings settings) {
    return settings.get(BACKEND).equals("spark");
  }

  /** Returns how the work is cut up. */
  public static Plan plan(Settings settings) {
    return new Plan(settings.get(MICRO_BATCH), settings.get(INTRA_OP_THREADS));
  }

  /** Returns what this process computes on. */
  public static Hardware hardware(Settings settings) {
    DataType type = settings.get(PRECISION).equals("fp64") ? DataType.FLOAT64 : DataType.FLOAT32;
    return new Hardware(
        onGpu(settings) ? gpus() : List.of(Device.cpu()), type, settings.find(WORKERS).orElse(1));
  }

  /** Fits a run's defaults to a part of this machine. The plan that it has stored still holds. */
  public static Config within(int cores, Config config, RunFolder folder) {
    Settings settings = Options.resolve(config);
    if (onGpu(settings)) {
      return config;
    }
    Plan plan = chosen(settings, cores);
    Map<String, Object> options = new HashMap<>();
    options.put(MICRO_BATCH.name(), plan.microBatch());
    options.put(INTRA_OP_THREADS.name(), plan.intraOpThreads());
    if (folder.exists()) {
      options.replaceAll(folder.options()::getOrDefault);
    }
    options.putAll(config.toMap());
    int threads = INTRA_OP_THREADS.parse(options.getOrDefault(INTRA_OP_THREADS.name(), 1));
    options.putIfAbsent(WORKERS.name(), Math.max(1, cores / threads));
    return Config.of(options);
  }

  /** Returns the network with products of the run's precision. */
  static Network inPrecision(Network network, Settings settings) {
    if (!settings.get(PRECISION).equals("bf16")) {
      return network;
    } else if (network instanceof Sequence sequence) {
      return sequence.inBfloat16();
    }
    throw new InputException("--precision bf16 needs a network of built-in layers. Use fp32.");
  }

  /** This is asked before anything loads the engine, so it also passes {@code --offline} on. */
  private static boolean onGpu(Settings settings) {
    if (settings.toMap().getOrDefault("offline", false).equals(true)) {
      Torch.forbidDownloads();
    }
    return settings.get(DEVICE).equals("gpu");
  }

  private static List<Device> gpus() {
    List<Device> gpus = Torch.gpus();
    if (gpus.isEmpty()) {
      throw new InputException(
          "--device gpu found no GPU that libtorch can use. It needs an NVIDIA GPU with CUDA, and a"
              + " maml.jar that was built with mvn -Pgpu package. Use --device cpu otherwise.");
    }
    return gpus;
  }

  private static Plan chosen(Settings settings) {
    if (onSpark(settings)) {
      // An executor's task has one core, unless the user gives it more and says so.
      OptionalInt slots = Clusters.find().map(Cluster::slots).orElse(OptionalInt.empty());
      return new Plan(chosen(settings, slots.orElse(cores())).microBatch(), 1);
    }
    return chosen(settings, onGpu(settings) ? gpus().size() : cores());
  }

  private static Plan chosen(Settings settings, int cores) {
    // Dense layers share one product across tasks. Otherwise small parts keep all workers busy.
    int largest = Networks.isDense(settings) ? 16 : 2;
    return Plan.choose(settings.get(Course.META_BATCH_SIZE), cores, largest);
  }

  private static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }
}
