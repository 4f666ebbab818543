package org.maml4j.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.rank.Median;
import org.maml4j.benchmarks.Contender.Timing;

/**
 * Runs maml4j and the peers in turn, for several rounds. Times drift from minute to minute, so each
 * ratio is taken within a round, and the median of those is reported.
 */
public final class Compare {
  /** Ends the name of a workload that is a loop on Learner, on one thread against one process. */
  private static final String BY_HAND = "-by-hand";

  private Compare() {}

  /** Takes PyTorch's interpreter, JAX's, the number of rounds, and workloads (by default all). */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> names = List.of(arguments).subList(3, arguments.length);
    if (names.isEmpty()) {
      names =
          Stream.concat(Workload.ALL.stream().map(Workload::name), Stream.of("cnn-5w5s" + BY_HAND))
              .toList();
    }
    for (String name : names) {
      boolean byHand = name.endsWith(BY_HAND);
      Workload workload = Workload.named(name.replace(BY_HAND, ""));
      String[] flags = byHand ? new String[] {"--processes", "1"} : new String[0];
      List<Contender> peers = new ArrayList<>();
      peers.add(Contender.peer("torch", arguments[0], "loop", workload, flags));
      // On a CPU, vmap makes convolutions no faster, and JAX's are ten times slower, or worse.
      if (!workload.method().model().equals("omniglot-fc")) {
        String[] other =
            Stream.concat(Stream.of(flags), Stream.of(Contender.CHANNELS_LAST))
                .toArray(String[]::new);
        peers.add(Contender.peer("torch", arguments[0], "loop", workload, other));
      } else if (!byHand) {
        peers.add(Contender.peer("torch", arguments[0], "vmap", workload));
        peers.add(Contender.peer("jax", arguments[1], "map", workload));
        peers.add(Contender.peer("jax", arguments[1], "vmap", workload));
      }
      Class<?> benchmark = byHand ? LoopBenchmark.class : MetaStepBenchmark.class;
      compare(
          name,
          workload,
          Contender.jmh("maml4j", benchmark, workload, byHand ? "path=tape" : "options=none"),
          peers,
          Integer.parseInt(arguments[2]));
    }
  }

  private static void compare(
      String name, Workload workload, Contender ours, List<Contender> peers, int rounds)
      throws IOException, InterruptedException {
    Map<Contender, List<Timing>> timings = new LinkedHashMap<>();
    List<Contender> all = new ArrayList<>(List.of(ours));
    all.addAll(peers);
    for (int round = 1; round <= rounds; round++) {
      for (Contender contender : all) {
        Timing timing = contender.run();
        System.err.printf(
            Locale.ROOT,
            "%s, round %d: %s %.1f ms%n",
            name,
            round,
            contender.name(),
            timing.milliseconds());
        timings.computeIfAbsent(contender, c -> new ArrayList<>()).add(timing);
      }
    }
    double sampling =
        Contender.jmh("sampling", SamplingBenchmark.class, workload).run().milliseconds();

    List<Timing> own = timings.getOrDefault(ours, List.of());
    print("%n%-26s %10s %12s %9s %9s%n", name, "ms a step", "over maml4j", "GFLOP/s", "peak MB");
    timings.forEach(
        (contender, runs) ->
            print(
                "%-26s %10.1f %12.2f %9.0f %9.0f%n",
                contender.name(),
                milliseconds(runs),
                ratio(runs, own),
                workload.flops() / milliseconds(runs) / 1e6,
                median(runs.stream().mapToDouble(Timing::megabytes))));
    Map.Entry<Contender, List<Timing>> fastest =
        timings.entrySet().stream()
            .filter(entry -> peers.contains(entry.getKey()))
            .min(Comparator.comparingDouble(entry -> milliseconds(entry.getValue())))
            .orElseThrow();
    print(
        "maml4j is %.2f times as fast as the fastest peer, %s.%n",
        ratio(fastest.getValue(), own), fastest.getKey().name());
    print(
        "Drawing a meta-batch on one thread takes %.2f ms, %.1f %% of a step.%n",
        sampling, 100 * sampling / milliseconds(own));
  }

  private static double milliseconds(List<Timing> runs) {
    return median(runs.stream().mapToDouble(Timing::milliseconds));
  }

  /** Returns the median over rounds of how much longer the first took than the second. */
  private static double ratio(List<Timing> theirs, List<Timing> ours) {
    return median(
        IntStream.range(0, ours.size())
            .mapToDouble(i -> theirs.get(i).milliseconds() / ours.get(i).milliseconds()));
  }

  private static double median(DoubleStream values) {
    return new Median().evaluate(values.toArray());
  }

  @SuppressWarnings("AnnotateFormatMethod") // Its annotation would be a dependency of its own.
  private static void print(String format, Object... values) {
    System.out.printf(Locale.ROOT, format, values);
  }
}
