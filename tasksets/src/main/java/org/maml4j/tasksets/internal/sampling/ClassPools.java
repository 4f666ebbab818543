package org.maml4j.tasksets.internal.sampling;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.examples.ClassExamples;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** The sets of classes of which a task keeps to one: the whole split, or each parent's classes. */
record ClassPools(ClassDataSet data, Split split) {
  /** Returns those that are large enough for a task, or says that none is. */
  List<List<Integer>> usable() {
    Sampling sampling = data.sampling();
    Variation variation = sampling.uneven().variation();
    boolean capped = isWithinParent() || variation.metaDataset();
    int ways = capped ? sampling.fewestWays(split) : sampling.ways(split);
    List<List<Integer>> all = all();
    List<List<Integer>> usable = all.stream().filter(pool -> pool.size() >= ways).toList();
    if (usable.isEmpty()) {
      int most = all.stream().mapToInt(List::size).max().orElse(0);
      String option = sampling.ways(split) == sampling.ways() ? "--ways" : "--train-ways";
      throw new InputException(
          "The %s split of %s has %s classes%s, but %s ways need %s. %s%s."
              .formatted(
                  ClassSplit.word(split),
                  data.name(),
                  most,
                  isWithinParent() ? " in its largest parent class" : "",
                  ways,
                  ways,
                  most == 0 ? "Split the data in another way" : "Lower " + option,
                  switch (split) {
                    case TRAIN -> "";
                    case VALIDATION -> ", or turn validation off with --valid-every 0";
                    case TEST -> ", or turn testing off with --test-tasks 0";
                  }));
    }
    return usable;
  }

  /** Says how many classes are in no task, if some are and others are not. */
  Optional<String> leftOut() {
    int ways = data.sampling().fewestWays(split);
    int classes = data.classes().of(split).size();
    int unused = all().stream().mapToInt(List::size).filter(size -> size < ways).sum();
    return unused == 0 || unused == classes
        ? Optional.empty()
        : Optional.of(
            "%s of the %s classes in the %s split of %s are in no task: their parent classes have fewer than %s classes there."
                .formatted(unused, classes, ClassSplit.word(split), data.name(), ways));
  }

  private boolean isWithinParent() {
    return data.sampling().uneven().variation().withinParent().contains(split);
  }

  private List<List<Integer>> all() {
    List<Integer> members = data.classes().of(split);
    if (!isWithinParent()) {
      return List.of(members);
    }
    List<ClassExamples.Entry> entries = data.examples().classes();
    Map<String, List<Integer>> byParent = new TreeMap<>();
    for (int member : members) {
      String parent = entries.get(member).parent();
      if (parent == null) {
        throw new InputException(
            "Class \"%s\" of %s has no parent class, which --%swithin-parent needs. Leave that out, or name each class PARENT/CLASS, as nested folders do. In a table, name a column with --parent."
                .formatted(
                    entries.get(member).name(),
                    data.name(),
                    data.sampling().uneven().variation().withinParent().contains(Split.TEST)
                        ? ""
                        : "train-"));
      }
      byParent.computeIfAbsent(parent, unused -> new ArrayList<>()).add(member);
    }
    return List.copyOf(byParent.values());
  }
}
