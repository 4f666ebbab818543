package org.maml4j;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.maml4j.internal.Targets;

/**
 * A few-shot problem: examples to adapt on (the support set) and examples to be judged on (the
 * query set). It is plain data, with nothing to close.
 *
 * <p>Inputs are {@code [example, channel, height, width]} or {@code [example, feature]}. Targets
 * are int64 labels {@code [example]} for classification, or real numbers {@code [example, output]}
 * for regression.
 */
public final class Task {
  private final PlainArray supportX;
  private final PlainArray supportY;
  private final PlainArray queryX;
  private final PlainArray queryY;
  private final List<Integer> classes;

  private Task(
      PlainArray supportX,
      PlainArray supportY,
      PlainArray queryX,
      PlainArray queryY,
      List<Integer> classes) {
    requireOneTargetEach("support", supportX, supportY);
    requireOneTargetEach("query", queryX, queryY);
    this.supportX = supportX;
    this.supportY = supportY;
    this.queryX = queryX;
    this.queryY = queryY;
    this.classes = List.copyOf(classes);
  }

  /** Creates a task from its four arrays. */
  public static Task of(
      PlainArray supportX, PlainArray supportY, PlainArray queryX, PlainArray queryY) {
    return new Task(supportX, supportY, queryX, queryY, List.of());
  }

  private static void requireOneTargetEach(String set, PlainArray x, PlainArray y) {
    if (x.shape().isScalar() || y.shape().isScalar() || x.shape().head() != y.shape().head()) {
      throw new InputException(
          "The %s set has inputs of shape %s but targets of shape %s. Give one target per example."
              .formatted(set, x.shape(), y.shape()));
    }
  }

  /** Returns this task with a record of which class each label stands for. */
  public Task withClasses(List<Integer> classes) {
    return new Task(supportX, supportY, queryX, queryY, classes);
  }

  /** Returns the inputs to adapt on. */
  public PlainArray supportX() {
    return supportX;
  }

  /** Returns the targets of {@link #supportX}. */
  public PlainArray supportY() {
    return supportY;
  }

  /** Returns the inputs to be judged on. */
  public PlainArray queryX() {
    return queryX;
  }

  /** Returns the targets of {@link #queryX}. */
  public PlainArray queryY() {
    return queryY;
  }

  /** Returns the number of classes: the highest support label plus one, or 0 in regression. */
  public int ways() {
    return Targets.classes(supportY);
  }

  /** Returns each label's class as an index into the whole data set; empty for regression. */
  public List<Integer> classes() {
    return classes;
  }

  /**
   * Returns the labels of the support set and then of the queries, for one classifier of many
   * classes: each is its class's position among these.
   *
   * @param all rising indices into the data set
   */
  public PlainArray labelsAmong(List<Integer> all) {
    int[] positions = classes().stream().mapToInt(c -> Collections.binarySearch(all, c)).toArray();
    if (positions.length == 0 || Arrays.stream(positions).anyMatch(position -> position < 0)) {
      throw new InputException(
          "The algorithm must know which class each label stands for. Give it in Task.withClasses"
              + " and Taskset.classes, or choose another --algorithm.");
    }
    long[] labels = supportY().concat(queryY()).toLongs();
    Arrays.setAll(labels, i -> positions[(int) labels[i]]);
    return PlainArray.of(labels, labels.length);
  }

  @Override
  public String toString() {
    return "Task[support " + supportX.shape() + ", query " + queryX.shape() + "]";
  }
}
