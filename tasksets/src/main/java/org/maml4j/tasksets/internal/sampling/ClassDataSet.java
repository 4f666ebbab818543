package org.maml4j.tasksets.internal.sampling;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.internal.examples.ClassExamples;
import org.maml4j.tasksets.internal.images.Inventory;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Classification, whatever the examples are. */
public record ClassDataSet(
    String name, ClassExamples examples, ClassSplit classes, Sampling sampling) implements DataSet {
  private static final int MOST_NAMED = 10;

  /** Returns this, once every needed class is known to have enough examples for a task. */
  public ClassDataSet checked(Predicate<Split> needed) {
    List<String> shortages =
        Stream.of(Split.values()).filter(needed).flatMap(this::shortages).toList();
    if (!shortages.isEmpty()) {
      int more = shortages.size() - MOST_NAMED;
      throw new InputException(
          String.join("\n", shortages.subList(0, Math.min(MOST_NAMED, shortages.size())))
              + (more > 0
                  ? "\n" + more + " more classes are too small. The data command lists them all."
                  : ""));
    }
    Stream.of(Split.values())
        .filter(needed)
        .forEach(split -> new ClassPools(this, split).leftOut().ifPresent(sampling.warn()));
    return this;
  }

  /** Returns a sentence for each class of a split that is too small for a task. */
  private Stream<String> shortages(Split split) {
    Allotment allotment = sampling.allotment(split);
    int ways = sampling.ways(split);
    return classes.of(split).stream()
        .map(examples.classes()::get)
        .filter(each -> each.size() < allotment.classSize(ways))
        .map(
            each ->
                String.format(
                    Locale.ROOT,
                    "Class \"%s\" of %s has %d %s, but %s%s.",
                    each.name(),
                    name,
                    each.size(),
                    examples.noun(),
                    allotment.need(ways, split == Split.TRAIN ? "--" : "--test-"),
                    examples.canGrow() ? ", or add " + examples.noun() : ""));
  }

  @Override
  public Inventory inventory() {
    List<ClassExamples.Entry> all = examples.classes();
    Inventory.Entry[] entries = new Inventory.Entry[all.size()];
    for (Split split : Split.values()) {
      for (int i : classes.of(split)) {
        entries[i] = new Inventory.Entry(all.get(i).name(), split, all.get(i).size());
      }
    }
    return new Inventory(
        name, examples.fingerprint(), examples.shape(), List.of(entries), List.of());
  }

  @Override
  public Description description() {
    return new Description(
        name,
        examples.fingerprint(),
        examples.shape(),
        sampling.ways(),
        examples.classes().stream().map(ClassExamples.Entry::name).toList());
  }

  @Override
  public Taskset tasks(Split split) {
    List<List<Integer>> pools = new ClassPools(this, split).usable();
    int ways =
        Math.min(sampling.ways(split), pools.stream().mapToInt(List::size).max().orElseThrow());
    Allotment allotment = sampling.allotment(split);
    long bytes = (allotment.mostShots(ways) + allotment.mostQueries(ways)) * examples.bytes();
    if (bytes > Integer.MAX_VALUE) {
      throw new InputException(
          "One task would take "
              + (bytes >> 20)
              + " MB, and the limit is 2048. Lower --ways, --shots or --image-size.");
    }
    Sampler sampler = new ClassSampler(examples, classes.of(split), pools, sampling, split);
    return new SourcedTaskset(new SeededTaskset(sampler, split, sampling), this);
  }
}
