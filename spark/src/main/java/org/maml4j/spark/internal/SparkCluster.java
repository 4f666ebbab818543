package org.maml4j.spark.internal;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.cluster.RemoteRun;
import org.maml4j.experiments.internal.cluster.SweepCluster;
import org.maml4j.experiments.internal.run.Clusters;
import org.maml4j.experiments.internal.run.ReplicaSpec;
import org.maml4j.internal.outer.BatchExecutor;
import org.maml4j.internal.outer.Plan;

/**
 * The JVM's running Spark context, or else a new one as {@code spark-submit} describes it. Neither
 * is stopped here: Spark ends a context with its JVM.
 */
public final class SparkCluster implements SweepCluster {
  /** For many short jobs that move floats. What the user sets wins. */
  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("spark.app.name", "maml4j"),
          Map.entry("spark.log.level", "WARN"),
          Map.entry("spark.executor.syncLogLevel.enabled", "true"),
          Map.entry("spark.ui.enabled", "false"),
          Map.entry("spark.ui.showConsoleProgress", "false"),
          // The driver keeps these records even without a UI.
          Map.entry("spark.ui.retainedJobs", "50"),
          Map.entry("spark.ui.retainedStages", "50"),
          Map.entry("spark.broadcast.compress", "false"),
          Map.entry("spark.shuffle.compress", "false"),
          Map.entry("spark.locality.wait", "0"),
          // A larger result takes a second round trip.
          Map.entry("spark.task.maxDirectResultSize", "64m"),
          Map.entry("spark.scheduler.minRegisteredResourcesRatio", "1"),
          Map.entry("spark.executorEnv.OPT_OUT_TRACKING", "true"));

  private final SparkConf conf = isRunning() ? SparkEnv.get().conf() : new SparkConf();

  /** Is called by {@code ServiceLoader}, and fails without Spark. */
  public SparkCluster() {}

  private static boolean isRunning() {
    return SparkEnv.get() != null && !SparkEnv.get().isStopped();
  }

  @Override
  public OptionalInt slots() {
    int executors = conf.getInt("spark.executor.instances", 0);
    int cores = conf.getInt("spark.cores.max", executors * conf.getInt("spark.executor.cores", 1));
    int slots = mostSlots(conf).orElse(slots(cores, conf));
    return slots > 0 ? OptionalInt.of(slots) : OptionalInt.empty();
  }

  @Override
  public long executorHeap() {
    return conf.get("spark.master", "").startsWith("local")
        ? Runtime.getRuntime().maxMemory()
        : conf.getSizeAsMb("spark.executor.memory", "1g") << 20;
  }

  @Override
  public int executorSlots() {
    // A standalone executor takes its whole machine, which is taken to be like this one.
    int cores = conf.getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
    return Math.max(1, slots(cores, conf));
  }

  /**
   * Returns how many tasks to offer, given how many can run now. Dynamic allocation asks only for
   * executors that waiting tasks need, so a step that fits those present would never get more.
   */
  static int wantedSlots(int present, SparkConf conf) {
    return isDynamic(conf) ? Math.max(present, mostSlots(conf).orElse(2 * present)) : present;
  }

  /** Returns the slots that dynamic allocation may grow to, if it is on and has a limit. */
  private static OptionalInt mostSlots(SparkConf conf) {
    long executors = conf.getInt("spark.dynamicAllocation.maxExecutors", Integer.MAX_VALUE);
    if (!isDynamic(conf) || executors == Integer.MAX_VALUE) {
      return OptionalInt.empty();
    }
    long cores = executors * conf.getInt("spark.executor.cores", 1);
    return OptionalInt.of(
        slots((int) Math.min(cores, conf.getInt("spark.cores.max", Integer.MAX_VALUE)), conf));
  }

  private static boolean isDynamic(SparkConf conf) {
    return conf.getBoolean("spark.dynamicAllocation.enabled", false);
  }

  /** Returns how many tasks run at once on this many cores. */
  static int slots(int cores, SparkConf conf) {
    return (int) (cores / taskCores(conf));
  }

  static double taskCores(SparkConf conf) {
    return conf.getDouble("spark.task.cpus", 1);
  }

  @Override
  public BatchExecutor executor(ReplicaSpec replica, Plan plan, BatchExecutor local) {
    return SparkExecutor.start(Jobs.on(context()), replica, plan, local);
  }

  @Override
  public void train(List<RemoteRun> runs, Listener listener) {
    SparkSweep.train(context(), runs, listener);
  }

  private JavaSparkContext context() {
    if (isRunning()) {
      return new JavaSparkContext(SparkContext.getOrCreate());
    } else if (!conf.contains("spark.master")) {
      throw Clusters.absent();
    }
    DEFAULTS.forEach(conf::setIfMissing);
    return new JavaSparkContext(conf);
  }
}
