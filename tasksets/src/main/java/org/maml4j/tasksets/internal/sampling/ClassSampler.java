package org.maml4j.tasksets.internal.sampling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.PermutationSampler;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.examples.ClassExamples;
import org.maml4j.tasksets.internal.examples.ClassExamples.Pick;

/**
 * Draws classification tasks. The classes come in random order and are labelled in that order; each
 * may get its own look, and lends different examples to the support and the query set.
 */
public final class ClassSampler implements DataSet.Sampler {
  private final ClassExamples examples;
  private final List<ClassExamples.Entry> entries;
  private final List<Integer> classes;
  private final List<List<Integer>> pools;
  private final Sampling sampling;
  private final Split split;

  /** Draws from all of the classes with these indices, as their split asks. */
  public ClassSampler(
      ClassExamples examples, List<Integer> classes, Sampling sampling, Split split) {
    this(examples, classes, List.of(classes), sampling, split);
  }

  /** Draws each task from one of the pools, which hold indices of the split's classes. */
  ClassSampler(
      ClassExamples examples,
      List<Integer> classes,
      List<List<Integer>> pools,
      Sampling sampling,
      Split split) {
    this.pools = pools;
    this.examples = examples;
    this.entries = examples.classes();
    this.classes = classes;
    this.sampling = sampling;
    this.split = split;
  }

  @Override
  public List<Integer> classes() {
    return classes;
  }

  @Override
  public Task draw(UniformRandomProvider random) {
    List<Integer> pool = pools.get(Allotment.between(0, pools.size() - 1, random));
    int ways =
        Allotment.between(
            sampling.fewestWays(split), Math.min(sampling.ways(split), pool.size()), random);
    int[] chosen =
        Arrays.stream(new PermutationSampler(random, pool.size(), ways).sample())
            .map(pool::get)
            .toArray();
    int[] sizes = Arrays.stream(chosen).map(each -> entries.get(each).size()).toArray();
    Allotment.Counts counts = sampling.allotment(split).draw(sizes, random);
    List<Pick> support = new ArrayList<>();
    List<Pick> queries = new ArrayList<>();
    for (int label = 0; label < ways; label++) {
      int look = sampling.upright().contains(split) ? 0 : examples.look(random);
      int shots = counts.shots()[label];
      int[] drawn =
          new PermutationSampler(random, sizes[label], shots + counts.queries()[label]).sample();
      support.add(new Pick(chosen[label], look, Arrays.copyOf(drawn, shots)));
      queries.add(new Pick(chosen[label], look, Arrays.copyOfRange(drawn, shots, drawn.length)));
    }
    List<Pick> asked = queries.stream().filter(pick -> pick.examples().length > 0).toList();
    // The inputs' own draws come last, so that they do not change which examples the task has.
    return Task.of(
            examples.inputs(support, split, random),
            labels(support),
            examples.inputs(asked, split, random),
            labels(queries))
        .withClasses(support.stream().map(Pick::exampleClass).toList());
  }

  private static PlainArray labels(List<Pick> picks) {
    long[] labels =
        IntStream.range(0, picks.size())
            .flatMap(label -> Arrays.stream(picks.get(label).examples()).map(example -> label))
            .asLongStream()
            .toArray();
    return PlainArray.of(labels, labels.length);
  }
}
