package org.maml4j.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.maml4j.experiments.internal.run.Trainer;

/**
 * Compares variants of a workload by taking their meta-steps in turn, in one process. Drift in the
 * machine's speed then cancels, which it does not between two of JMH's forks.
 */
public final class Ratios {
  private Ratios() {}

  /** Takes a workload, the seconds to measure for, and variants such as {@code none ways:20}. */
  public static void main(String[] arguments) {
    Workload workload = Workload.named(arguments[0]);
    long nanos = (long) (1e9 * Double.parseDouble(arguments[1]));
    List<String> variants = List.of(arguments).subList(2, arguments.length);
    List<Trainer> trainers = variants.stream().map(workload::trainer).toList();
    int warmUp = rounds(trainers, 0, nanos / 2).size();
    List<double[]> rounds = rounds(trainers, warmUp, nanos);
    for (int i = 0; i < variants.size(); i++) {
      DescriptiveStatistics times = new DescriptiveStatistics();
      DescriptiveStatistics ratios = new DescriptiveStatistics();
      for (double[] round : rounds) {
        times.addValue(round[i]);
        ratios.addValue(round[i] / round[0]);
      }
      System.out.printf(
          Locale.ROOT,
          "%-10s %-60s %9.1f ms %7.2f x the first (%d rounds)%n",
          workload.name(),
          variants.get(i),
          times.getPercentile(50),
          ratios.getPercentile(50),
          rounds.size());
    }
    trainers.forEach(Trainer::close);
  }

  /** Returns each round's milliseconds, by trainer. There is at least one round. */
  private static List<double[]> rounds(List<Trainer> trainers, int first, long nanos) {
    List<double[]> rounds = new ArrayList<>();
    long begin = System.nanoTime();
    while (rounds.isEmpty() || System.nanoTime() - begin < nanos) {
      double[] round = new double[trainers.size()];
      for (int i = 0; i < round.length; i++) {
        long start = System.nanoTime();
        trainers.get(i).step((long) first + rounds.size());
        round[i] = (System.nanoTime() - start) / 1e6;
      }
      rounds.add(round);
    }
    return rounds;
  }
}
