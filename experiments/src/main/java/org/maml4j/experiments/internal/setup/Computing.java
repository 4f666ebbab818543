package org.maml4j.experiments.internal.setup;

import ai.djl.Device;
import ai.djl.ndarray.types.DataType;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.outer.Plan;
import org.maml4j.internal.torch.Torch;

/** The options that say how the work is cut up, and who does it. */
final class Computing {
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
          .in(Group.COMPUTING, Role.ENVIRONMENT);

  static final List<Option<?>> OPTIONS =
      List.of(PRECISION, DEVICE, MICRO_BATCH, INTRA_OP_THREADS, WORKERS);

  private Computing() {}

  static Plan plan(Settings settings) {
    return new Plan(settings.get(MICRO_BATCH), settings.get(INTRA_OP_THREADS));
  }

  static Hardware hardware(Settings settings) {
    DataType type = settings.get(PRECISION).equals("fp64") ? DataType.FLOAT64 : DataType.FLOAT32;
    return new Hardware(
        onGpu(settings) ? gpus() : List.of(Device.cpu()), type, settings.get(WORKERS));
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
    // Dense layers share one product across tasks. Otherwise small parts keep all workers busy.
    int largest = Networks.isDense(settings) ? 16 : 2;
    return Plan.choose(
        settings.get(Course.META_BATCH_SIZE), onGpu(settings) ? gpus().size() : cores(), largest);
  }

  private static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }
}
