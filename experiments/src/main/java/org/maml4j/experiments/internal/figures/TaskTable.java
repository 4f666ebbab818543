package org.maml4j.experiments.internal.figures;

import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.Outcome;

/**
 * A task of any kind as SVG: a line for each example, with its class or target, and for a query
 * what it was taken for.
 */
final class TaskTable {
  private static final int MOST_WAYS = 20;
  private static final int MOST_OF_A_CLASS = 3;
  private static final int MOST_POINTS = 10;
  private static final int MOST_VALUES = 6;
  private static final int MOST_LETTERS = 71;
  private static final int MOST_IN_A_TIP = 1001;
  private static final int LETTER = 7;
  private static final int ROW = 18;
  private static final String RIGHT = "#007a5a";
  private static final String WRONG = "#c43e00";

  /** Puts one example of a task into words. */
  @FunctionalInterface
  interface Words {
    /** Takes the example's place among the queries, or else in the support set. */
    String of(boolean query, int example);
  }

  private record Line(List<String> cells, String colour, boolean heading) {
    String shortened(int column) {
      return Svg.shorten(cells.get(column), column == 1 ? MOST_LETTERS : MOST_LETTERS / 2);
    }

    DomContent cell(int column, int x, int y) {
      String text = shortened(column);
      Svg.Element cell =
          Svg.text(x, y, "start", column == 2 ? colour : Svg.INK, text)
              .attr("font-weight", heading ? 600 : 400);
      String whole = cells.get(column);
      return text.equals(whole) ? cell : cell.with(Svg.tip(Svg.shorten(whole, MOST_IN_A_TIP)));
    }
  }

  private final Task task;
  private final IntFunction<String> classNames;
  private final Words words;
  private final @Nullable Outcome outcome;

  /** Takes the name of each label, and for a task with classes any outcome after adaptation. */
  TaskTable(Task task, IntFunction<String> classNames, Words words, @Nullable Outcome outcome) {
    this.task = task;
    this.classNames = classNames;
    this.words = words;
    this.outcome = outcome;
  }

  /** Shows a task's examples by their first numbers. */
  static Words byNumbers(Task task) {
    return (query, example) -> numbers((query ? task.queryX() : task.supportX()).rows(example));
  }

  private static String numbers(PlainArray array) {
    double[] values = array.toDoubles();
    return DoubleStream.of(values)
        .limit(MOST_VALUES)
        .mapToObj(value -> String.format(Locale.ROOT, "%.4g", value))
        .collect(
            Collectors.joining(
                ", ", "", values.length > MOST_VALUES ? ", … (" + values.length + " values)" : ""));
  }

  String toSvg() {
    String answer = Targets.areLabels(task.supportY()) ? "Class" : "Target";
    int[] support = shown(task.supportY());
    int[] queries = shown(task.queryY());
    List<Line> lines = new ArrayList<>();
    lines.add(new Line(List.of(answer, "Support", ""), Svg.INK, true));
    for (int example : support) {
      lines.add(line(false, example, "", Svg.INK));
    }
    lines.add(
        new Line(List.of(answer, "Queries", outcome == null ? "" : "Prediction"), Svg.INK, true));
    for (int example : queries) {
      lines.add(
          outcome == null
              ? line(true, example, "", Svg.INK)
              : query(outcome.outputs().rows(example).toDoubles(), example));
    }
    long asked = task.queryY().shape().head();
    boolean whole = support.length + queries.length == task.supportY().shape().head() + asked;
    String footer = whole ? "" : "Part of the task is shown.";
    if (outcome != null) {
      long right = Math.round(outcome.accuracy(1) * (double) asked);
      footer = (right + " of " + asked + " queries are right. " + footer).strip();
    }
    return draw(lines, footer);
  }

  /** Returns the first examples, of each class in turn if there are classes. */
  private static int[] shown(PlainArray targets) {
    int count = (int) targets.shape().head();
    if (!Targets.areLabels(targets)) {
      return IntStream.range(0, Math.min(count, MOST_POINTS)).toArray();
    }
    long[] labels = targets.toLongs();
    return IntStream.range(0, MOST_WAYS)
        .flatMap(
            label ->
                IntStream.range(0, count).filter(i -> labels[i] == label).limit(MOST_OF_A_CLASS))
        .toArray();
  }

  private Line line(boolean query, int example, String prediction, String colour) {
    PlainArray y = query ? task.queryY() : task.supportY();
    PlainArray target = y.rows(example);
    int label = Targets.areLabels(y) ? (int) target.toLongs()[0] : -1;
    String answer = label < 0 ? numbers(target) : classNames.apply(label);
    return new Line(List.of(answer, words.of(query, example), prediction), colour, false);
  }

  private Line query(double[] outputs, int example) {
    int guess = 0;
    for (int label = 0; label < outputs.length; label++) {
      guess = outputs[label] > outputs[guess] ? label : guess;
    }
    double highest = outputs[guess];
    double chance = 1 / DoubleStream.of(outputs).map(logit -> Math.exp(logit - highest)).sum();
    boolean right = Double.isFinite(chance) && guess == task.queryY().toLongs()[example];
    String prediction =
        Double.isFinite(chance)
            ? (right ? "" : "→ " + classNames.apply(guess) + " ") + Math.round(100 * chance) + "%"
            : "not finite";
    return line(true, example, prediction, right ? RIGHT : WRONG);
  }

  private String draw(List<Line> lines, String footer) {
    int[] lefts = {4, 0, 0, 0};
    for (int column = 0; column < 3; column++) {
      int widest = 0;
      for (Line line : lines) {
        widest = Math.max(widest, line.shortened(column).length());
      }
      lefts[column + 1] = lefts[column] + widest * LETTER + 16;
    }
    List<DomContent> parts = new ArrayList<>();
    for (int row = 0; row < lines.size(); row++) {
      for (int column = 0; column < 3; column++) {
        parts.add(lines.get(row).cell(column, lefts[column], ROW * (row + 1)));
      }
    }
    int bottom = ROW * (lines.size() + 1) + 6;
    parts.add(Svg.text(4, bottom, "start", Svg.FAINT, footer));
    return Svg.picture(
        outcome == null ? "A task" : "A task and its predictions",
        Math.max(lefts[3], footer.length() * LETTER + 8),
        bottom + 10,
        parts);
  }
}
