package org.maml4j.experiments.internal.run;

import ai.djl.ndarray.types.Shape;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.Adaptation;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.experiments.internal.resolve.Backend;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.Wrapper;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.fused.FusedLoop;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Residual;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.simd.SimdSize;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.Tasksets;

/**
 * The memory that a run will need at its peak, in bytes, from shapes alone. Layers that are not
 * built in count for their weights and inputs only.
 *
 * @param heap for tasks, for the weights while they are saved, and for all of our own kernels'
 *     arrays
 * @param tensors outside the heap
 * @param certain whether it is known which activations the algorithm keeps
 * @param remedies the options that lower it, as a phrase
 */
record MemoryEstimate(double heap, double tensors, boolean certain, String remedies) {
  /** The JVM and libtorch. */
  private static final double BASE = 350e6;

  /** Peaks are within this factor of the estimate, so only a larger excess is refused. */
  private static final double MARGIN = 2;

  /** A heap needs room beyond what is alive. */
  private static final double HEADROOM = 1.5;

  /** The most tasks that the fused loop takes through dense layers at once. */
  private static final int GROUP = 16;

  /** What there is, in bytes. */
  record Limits(double heap, double memory, double swap) {
    /** Java reports a container's limits in place of the machine's. */
    static Limits here() {
      OperatingSystemMXBean system =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
      return new Limits(
          (double) Runtime.getRuntime().maxMemory(),
          (double) system.getTotalMemorySize(),
          (double) system.getTotalSwapSpaceSize());
    }
  }

  /** Checks a run that this machine's processors are to compute. */
  static void require(RunSpec run, Tasksets data, boolean begun, Consumer<String> warn) {
    if (!run.compute().onSpark() && !run.compute().hardware().get().devices().get(0).isGpu()) {
      of(run, data).check(Limits.here(), begun, warn);
    }
  }

  /** Estimates a run, and builds no built-in layer's weights. */
  static MemoryEstimate of(RunSpec run, Tasksets data) {
    Network network = new ModelRequest(run, data.inputShape(), data.outputs()).network();
    MethodRequest request = new MethodRequest(run, network, data.inputShape(), List.of());
    boolean simd = InnerPath.of(request, run.method().spec().create(request)).simd();
    return of(request, simd ? threads(run) : 0);
  }

  /**
   * Returns the flag for a heap that holds a run on our own kernels, if this one does not. It
   * counts a worker for every core, since a sweep's runs share the heap, as do an executor's tasks.
   */
  static Optional<String> largerHeap(MethodRequest request) {
    RunSpec run = request.run();
    int cores = Runtime.getRuntime().availableProcessors();
    Backend spark = run.compute().onSpark() ? Backend.find().orElse(null) : null;
    int workers = spark != null ? spark.executorSlots() : Math.max(cores, threads(run));
    double heap =
        (double) (spark != null ? spark.executorHeap() : Runtime.getRuntime().maxMemory());
    double needed = workers * of(request, 1).heap;
    return Optional.of(heapFlag(needed))
        .filter(flag -> HEADROOM * needed > heap)
        .map(flag -> spark != null ? flag.replace("-Xmx", "--executor-memory ") : flag);
  }

  private static int threads(RunSpec run) {
    return run.compute().hardware().get().workers() * run.compute().plan().intraOpThreads();
  }

  private static String heapFlag(double needed) {
    return "-Xmx" + (long) Math.ceil(MARGIN * needed / 1e9) + "g";
  }

  /** Estimates a run with this many threads on our own kernels or, with none, on libtorch. */
  private static MemoryEstimate of(MethodRequest request, int simdThreads) {
    RunSpec run = request.run();
    Network network = request.network();
    Hardware hardware = run.compute().hardware().get();
    double bytes = hardware.precision().getNumOfBytes();
    double weights = weights(network);
    double example = request.input().size();
    double activations =
        example
            + (network instanceof Sequence known ? activations(known.layers(), known.input()) : 0);

    int batch = run.outer().batchSize();
    int microBatch = Math.min(batch, run.compute().plan().microBatch());
    int workers = Math.min(hardware.workers(), run.compute().plan().microBatches(batch));
    RunSpec.Largest largest = run.data().largest();
    double support = (double) largest.support();
    double queries = (double) largest.queries();
    double tested = (double) largest.tested();
    boolean trains = run.periods().iterations() > 0;
    boolean tests = !run.periods().judgedSplits().isEmpty();

    int steps = keptSteps(request);
    boolean plain = run.method().spec().has(Trait.PLAIN_STEPS);
    boolean fused =
        plain
            && !run.method().innerLoop().equals("autograd")
            && FusedLoop.obstacle(network, run.method().training()).isEmpty();
    int together = fused && run.model().spec().has(Trait.DENSE) ? Math.min(microBatch, GROUP) : 1;
    // Autograd keeps the backward pass of each step as well.
    double trained = (fused ? 1 : 2) * (steps * support + Math.max(support, queries));
    double held = Math.max(trains ? trained : 0, tests ? tested / 2 : 0);
    double task = held * activations * together + (steps + 2) * weights;
    double copies = 2 + run.outer().optimizer().onTensors().slots().size();
    double drawn = trains ? workers * microBatch * (support + queries) * example : 0;
    Sequence layered = layered(network);
    if (simdThreads > 0 && layered != null) {
      SimdSize size = SimdSize.of(layered.layers(), layered.input());
      int busy = Math.min(simdThreads, run.compute().plan().microBatches(batch));
      int group = run.model().spec().has(Trait.DENSE) ? Math.min(microBatch, GROUP) : 1;
      // Testing keeps all threads busy, and takes over the arrays of training.
      double examples =
          Math.max(
              busy * (trains ? steps * support + group * (support + queries) : 0),
              simdThreads * (tests ? 1.5 * group * tested : 0));
      int taken = steps > 0 ? run.method().training().steps() : 0;
      double vectors = copies + 3 + simdThreads * (steps + taken + 6.0);
      return new MemoryEstimate(
          (examples * size.example() + vectors * size.weights()) * bytes,
          0,
          false,
          remedies(run, busy, group, steps));
    }
    return new MemoryEstimate(
        drawn + copies * weights * bytes,
        (workers * task + (copies + 1) * weights) * bytes,
        plain && trains && !run.compute().bfloat16() && adaptsFirstLayer(run, network),
        remedies(run, workers, together, steps));
  }

  private static @Nullable Sequence layered(Network network) {
    return Wrapper.innermost(network) instanceof Sequence sequence ? sequence : null;
  }

  /** Returns how many inner steps are alive when the meta-gradient is taken. */
  private static int keptSteps(MethodRequest request) {
    InnerSettings inner = request.run().method().training();
    MethodSpec method = request.run().method().spec();
    boolean throughSteps =
        method.has(Trait.PLAIN_STEPS)
            ? method
                .create(request)
                .plainSteps(inner.adaptation())
                .filter(Adaptation::isSecondOrder)
                .isPresent()
            : method.has(Trait.LEARNED_RATES);
    return !throughSteps ? 0 : inner.recompute() ? Math.min(1, inner.steps()) : inner.steps();
  }

  /** Below the first layer that adapts, less may be kept. */
  private static boolean adaptsFirstLayer(RunSpec run, Network network) {
    if (!(network instanceof Sequence known)) {
      return false;
    }
    List<String> names = parameters(known).map(Operation.Declaration::name).toList();
    return run.method().training().adaptation().adapted(network, names).contains(names.get(0));
  }

  private static Stream<Operation.Declaration> parameters(Sequence network) {
    return network.layers().stream()
        .flatMap(Operation::parts)
        .flatMap(layer -> layer.parameters().stream());
  }

  private static double weights(Network network) {
    if (network instanceof Sequence known) {
      return parameters(known).mapToDouble(parameter -> parameter.shape().size()).sum();
    }
    return network.init(0).values().stream().mapToDouble(weight -> weight.shape().size()).sum();
  }

  /** Counts the values that the layers give out for one example. */
  private static double activations(List<Operation> layers, Shape input) {
    double sum = 0;
    Shape shape = input;
    for (Operation layer : layers) {
      if (layer instanceof Residual block) {
        sum += activations(block.main(), shape) + activations(block.shortcut(), shape);
      }
      shape = layer.output(shape);
      sum += shape.size();
    }
    return sum;
  }

  private static String remedies(RunSpec run, int workers, int together, int steps) {
    List<String> same = new ArrayList<>();
    if (steps > 1
        && run.method().spec().has(Trait.PLAIN_STEPS)
        && run.method().training().adaptation().optimizer().slots().isEmpty()) {
      same.add("--checkpoint-inner-steps");
    }
    if (workers > 1) {
      same.add("fewer --workers than " + workers);
    }
    if (together > 1) {
      same.add("a --micro-batch below " + together);
    }
    String smaller =
        Stream.of(
                run.config().toMap().containsKey("shots") ? "shots" : "ways",
                "queries",
                "image-size",
                "width",
                steps > 1 ? "adaptation-steps" : "")
            .filter(run.config().toMap()::containsKey)
            .map(name -> "--" + name)
            .collect(Collectors.joining(", ", "Lowering any of ", " makes the run smaller."));
    return same.isEmpty()
        ? smaller
        : "It needs less, and learns the same, with " + String.join(" or ", same) + ". " + smaller;
  }

  /**
   * Warns of a run that may not fit, and refuses one that cannot.
   *
   * @param begun whether the run has stored work, which must stay within reach
   */
  void check(Limits limits, boolean begun, Consumer<String> warn) {
    double total = BASE + heap + tensors;
    if (total > limits.memory()) {
      String excess =
          "This run needs about %s of memory, and this machine or container has %s. "
              .formatted(size(total), size(limits.memory()));
      report(
          excess + remedies,
          certain && !begun && total > MARGIN * (limits.memory() + limits.swap()),
          warn);
    } else if (heap > limits.heap()) {
      String excess =
          "This run needs about %s of Java's heap, which is %s. Raise that, as in java %s -jar maml.jar. "
              .formatted(size(heap), size(limits.heap()), heapFlag(heap));
      report(excess + remedies, !begun && heap > MARGIN * limits.heap(), warn);
    }
  }

  private static void report(String message, boolean refused, Consumer<String> warn) {
    if (refused) {
      throw new InputException(message);
    }
    warn.accept(message);
  }

  private static String size(double bytes) {
    return String.format(Locale.ROOT, "%.1f GB", bytes / 1e9);
  }
}
