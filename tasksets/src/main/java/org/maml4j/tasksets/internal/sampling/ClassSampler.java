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
 * Draws N-way K-shot tasks. The classes come in random order and are labelled in that order; each
 * may get its own look, and lends different examples to the support and the query set.
 */
public final class ClassSampler implements DataSet.Sampler {
  private final ClassExamples examples;
  private final List<ClassExamples.Entry> entries;
  private final List<Integer> classes;
  private final Sampling sampling;
  private final Split split;

  /** Draws from the classes with these indices, as their split asks. */
  public ClassSampler(
      ClassExamples examples, List<Integer> classes, Sampling sampling, Split split) {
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
    Sampling.Examples counts = sampling.examples(split);
    List<Pick> support = new ArrayList<>();
    List<Pick> queries = new ArrayList<>();
    for (int place :
        new PermutationSampler(random, classes.size(), sampling.ways(split)).sample()) {
      int chosen = classes.get(place);
      int look = split == Split.TRAIN && sampling.upright() ? 0 : examples.look(random);
      int[] drawn =
          new PermutationSampler(random, entries.get(chosen).size(), counts.total()).sample();
      support.add(new Pick(chosen, look, Arrays.copyOf(drawn, counts.shots())));
      queries.add(new Pick(chosen, look, Arrays.copyOfRange(drawn, counts.shots(), drawn.length)));
    }
    // The inputs' own draws come last, so that they do not change which examples the task has.
    return Task.of(
            examples.inputs(support, split, random),
            labels(support),
            examples.inputs(queries, split, random),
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
