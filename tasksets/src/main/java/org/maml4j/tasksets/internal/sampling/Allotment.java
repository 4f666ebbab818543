package org.maml4j.tasksets.internal.sampling;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.DirichletSampler;

/** The rule for how many shots and queries each of a task's classes gets. */
public sealed interface Allotment {
  /** Some shots and queries, by label. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Counts(int[] shots, int[] queries) {}

  /** Draws the counts for classes of these sizes. What cannot vary takes no random number. */
  Counts draw(int[] sizes, UniformRandomProvider random);

  /** Returns the most examples in the support set of a task with this many ways. */
  long mostShots(int ways);

  /** Returns the most examples in its query set. */
  long mostQueries(int ways);

  /** Returns the size that each of its classes must have. */
  long classSize(int ways);

  /** Says what needs that size and how to need less, given how the options' names start. */
  String need(int ways, String prefix);

  /** Draws a whole number uniformly, both ends included. */
  static int between(int least, int most, UniformRandomProvider random) {
    return least == most ? most : least + random.nextInt(most - least + 1);
  }

  /**
   * Shots from a range for each class, and so many queries for each way.
   *
   * @param dirichlet the concentration of the queries' shares; 0 for equal shares
   */
  record Asked(int fewestShots, int shots, int queries, double dirichlet) implements Allotment {
    @Override
    public Counts draw(int[] sizes, UniformRandomProvider random) {
      int ways = sizes.length;
      int[] support = new int[ways];
      Arrays.setAll(support, label -> between(fewestShots, shots, random));
      return new Counts(
          support,
          dirichlet == 0
              ? Arrays.stream(sizes).map(size -> queries).toArray()
              : rounded(
                  DirichletSampler.symmetric(random, ways, dirichlet).sample(), ways * queries));
    }

    /** Rounds each share of a total down, and then those with the largest remainders up. */
    private static int[] rounded(double[] shares, int total) {
      int[] counts = Arrays.stream(shares).mapToInt(share -> (int) (share * total)).toArray();
      IntStream.range(0, counts.length)
          .boxed()
          .sorted(Comparator.comparingDouble(label -> counts[label] - shares[label] * total))
          .limit(total - Arrays.stream(counts).sum())
          .toList()
          .forEach(label -> counts[label]++);
      return counts;
    }

    @Override
    public long mostShots(int ways) {
      return (long) ways * shots;
    }

    @Override
    public long mostQueries(int ways) {
      return (long) ways * queries;
    }

    @Override
    public long classSize(int ways) {
      return shots + (dirichlet == 0 ? queries : mostQueries(ways));
    }

    @Override
    public String need(int ways, String prefix) {
      return String.format(
          Locale.ROOT,
          "%d shots and %s need %d. Lower %sshots or %squeries",
          shots,
          dirichlet == 0
              ? queries + " queries"
              : "all "
                  + mostQueries(ways)
                  + " queries, which --dirichlet-queries may give one class,",
          classSize(ways),
          prefix,
          prefix);
    }
  }

  /** The rule of Meta-Dataset (Triantafillou et al., 2020), for classes of m examples. */
  record MetaDataset() implements Allotment {
    static final int SUPPORT = 500;
    private static final int CONTRIBUTION = 100;
    private static final int QUERIES = 10;

    @Override
    public Counts draw(int[] sizes, UniformRandomProvider random) {
      int ways = sizes.length;
      // q = min(10, ⌊min m / 2⌋)
      int queries = Math.min(QUERIES, Arrays.stream(sizes).min().orElseThrow() / 2);
      // S = min(500, Σ ⌈β min(100, m − q)⌉), with β in (0, 1]
      double beta = 1 - random.nextDouble();
      int support = 0;
      // R ∝ m exp U(ln ½, ln 2)
      double[] weights = new double[ways];
      double sum = 0;
      for (int label = 0; label < ways; label++) {
        support += (int) Math.ceil(beta * Math.min(CONTRIBUTION, sizes[label] - queries));
        weights[label] = sizes[label] * StrictMath.pow(2, random.nextDouble(-1, 1));
        sum += weights[label];
      }
      int spare = Math.min(SUPPORT, support) - ways;
      int[] shots = new int[ways];
      for (int label = 0; label < ways; label++) {
        shots[label] = Math.min((int) (weights[label] / sum * spare) + 1, sizes[label] - queries);
      }
      return new Counts(shots, Arrays.stream(sizes).map(size -> queries).toArray());
    }

    @Override
    public long mostShots(int ways) {
      return Math.min(SUPPORT, (long) ways * CONTRIBUTION);
    }

    @Override
    public long mostQueries(int ways) {
      return (long) ways * QUERIES;
    }

    @Override
    public long classSize(int ways) {
      return 2;
    }

    @Override
    public String need(int ways, String prefix) {
      return "Meta-Dataset's sampler needs 2, a shot and a query. Remove the class";
    }
  }
}
