package org.maml4j.experiments.internal.setup;

import ai.djl.Device;
import ai.djl.ndarray.types.DataType;
import java.util.List;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.outer.Plan;

/** The options that say how the work is cut up, and who does it. */
final class Computing {
  private static final Kind<Integer> THREADS = Kind.count(1, 1024);
  private static final String CHOSEN = "from the meta-batch size and the cores";

  private static final Option<String> PRECISION =
      Option.of(
              "precision",
              Kind.oneOf(List.of("fp32", "fp64")),
              "The type of the weights: fp32 or fp64.")
          .orElse("fp32")
          .in(Group.COMPUTING, Role.SIGNATURE);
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
          .orElse("cores / intra-op threads", s -> Math.max(1, cores() / s.get(INTRA_OP_THREADS)))
          .in(Group.COMPUTING, Role.ENVIRONMENT);

  static final List<Option<?>> OPTIONS = List.of(PRECISION, MICRO_BATCH, INTRA_OP_THREADS, WORKERS);

  private Computing() {}

  static Plan plan(Settings settings) {
    return new Plan(settings.get(MICRO_BATCH), settings.get(INTRA_OP_THREADS));
  }

  static Hardware hardware(Settings settings) {
    DataType type = settings.get(PRECISION).equals("fp64") ? DataType.FLOAT64 : DataType.FLOAT32;
    return new Hardware(Device.cpu(), type, settings.get(WORKERS));
  }

  private static Plan chosen(Settings settings) {
    return Plan.choose(settings.get(Course.META_BATCH_SIZE), cores());
  }

  private static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }
}
