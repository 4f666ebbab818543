package org.maml4j.experiments.internal.figures;

import ai.djl.ndarray.types.Shape;
import j2html.tags.DomContent;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.Outcome;

/**
 * A classification task as SVG: a row for each class, and under each query what it was taken for.
 */
final class TaskPicture {
  private static final int MOST_WAYS = 20;
  private static final int MOST_EXAMPLES = 5;
  private static final int SIDE = 56;
  private static final int CELL = 62;
  private static final int ROW = 80;
  private static final int LETTER = 7;
  private static final int HEAD = 28;
  private static final String RIGHT = "#007a5a";
  private static final String WRONG = "#c43e00";

  private final Task task;
  private final IntFunction<String> classNames;
  private final @Nullable Outcome outcome;

  /** Takes the name of each of the data set's classes, and any outcome after adaptation. */
  TaskPicture(Task task, IntFunction<String> classNames, @Nullable Outcome outcome) {
    this.task = task;
    this.classNames = classNames;
    this.outcome = outcome;
  }

  static boolean suits(Task task) {
    return Stream.of(task.supportX(), task.queryX()).allMatch(x -> x.shape().dimension() == 4)
        && Stream.of(task.supportY(), task.queryY()).allMatch(Targets::areLabels);
  }

  String toSvg() {
    long[] support = task.supportY().toLongs();
    long[] queries = task.queryY().toLongs();
    int rows = Math.min(Targets.classes(task.supportY()), MOST_WAYS);
    int names = 24 + widest(rows, label -> shortName(label).length()) * LETTER;
    int queriesAt = names + widest(rows, label -> examples(support, label).length) * CELL + 24;
    int width = queriesAt + widest(rows, label -> examples(queries, label).length) * CELL;
    int shown = 0;
    List<DomContent> parts = new ArrayList<>();
    parts.add(Svg.text(names, 18, "start", Svg.INK, "Support").attr("font-weight", 600));
    parts.add(Svg.text(queriesAt, 18, "start", Svg.INK, "Queries").attr("font-weight", 600));
    for (int label = 0; label < rows; label++) {
      int top = HEAD + label * ROW;
      parts.add(
          Svg.text(4, top + SIDE / 2.0 + 4, "start", Svg.INK, shortName(label))
              .with(Svg.tip(name(label))));
      int left = names;
      for (int example : examples(support, label)) {
        parts.add(image(task.supportX(), example, left, top));
        left += CELL;
      }
      left = queriesAt;
      for (int example : examples(queries, label)) {
        parts.add(
            outcome == null
                ? image(task.queryX(), example, left, top)
                : query(outcome.outputs(), example, label, left, top));
        left += CELL;
      }
      shown += examples(support, label).length + examples(queries, label).length;
    }
    String footer = shown < support.length + queries.length ? "Part of the task is shown." : "";
    if (outcome != null) {
      long right = Math.round(outcome.accuracy(1) * queries.length);
      footer = (right + " of " + queries.length + " queries are right. " + footer).strip();
    }
    parts.add(Svg.text(4, HEAD + rows * ROW + 12, "start", Svg.FAINT, footer));
    String title = outcome == null ? "A task" : "A task and its predictions";
    width = Math.max(width, footer.length() * LETTER);
    return Svg.picture(title, width + 8, HEAD + rows * ROW + 22, parts);
  }

  private static int widest(int rows, IntUnaryOperator width) {
    return IntStream.range(0, rows).map(width).max().orElse(0);
  }

  private static int[] examples(long[] labels, int label) {
    return IntStream.range(0, labels.length)
        .filter(i -> labels[i] == label)
        .limit(MOST_EXAMPLES)
        .toArray();
  }

  private String name(int label) {
    boolean known = label < task.classes().size();
    return (label + 1) + (known ? ". " + classNames.apply(task.classes().get(label)) : ".");
  }

  private String shortName(int label) {
    return Svg.shorten(name(label), 39);
  }

  private DomContent query(PlainArray outputs, int example, int label, int left, int top) {
    int ways = (int) outputs.shape().tail();
    double[] logits = Arrays.copyOfRange(outputs.toDoubles(), example * ways, (example + 1) * ways);
    double highest = DoubleStream.of(logits).max().orElseThrow();
    double chance = 1 / DoubleStream.of(logits).map(logit -> Math.exp(logit - highest)).sum();
    int guess = IntStream.range(0, ways).filter(i -> logits[i] == highest).findFirst().orElse(-1);
    boolean answered = Double.isFinite(chance);
    boolean right = answered && guess == label;
    String colour = right ? RIGHT : WRONG;
    String caption =
        answered ? (right ? "" : "→" + (guess + 1) + " ") + Math.round(100 * chance) + "%" : "NaN";
    return Svg.element("g")
        .with(
            Svg.tip(answered ? "Taken for " + name(guess) : "The outputs are not finite"),
            Svg.element("rect", "x", left - 2, "y", top - 2, "width", SIDE + 4, "height", SIDE + 4)
                .attr("rx", 2)
                .attr("fill", colour),
            image(task.queryX(), example, left, top),
            Svg.text(left + SIDE / 2.0, top + SIDE + 15, "middle", colour, caption)
                .attr("font-size", 11)
                .attr("font-weight", right ? 400 : 700));
  }

  private static DomContent image(PlainArray images, int example, int left, int top) {
    return Svg.element("image", "x", left, "y", top, "width", SIDE, "height", SIDE)
        .attr(
            "href",
            "data:image/png;base64," + Base64.getEncoder().encodeToString(png(images, example)));
  }

  /** Encodes one of {@code [example, channel, height, width]}. */
  private static byte[] png(PlainArray images, int example) {
    Shape shape = images.shape().slice(1);
    byte[] bytes = new byte[(int) shape.size() * images.type().getNumOfBytes()];
    images.bytes().get(example * bytes.length, bytes);
    float[] values = PlainArray.wrap(bytes, images.type(), shape.getShape()).toFloats();
    BufferedImage image =
        new BufferedImage((int) shape.get(2), (int) shape.get(1), BufferedImage.TYPE_INT_RGB);
    int plane = image.getWidth() * image.getHeight();
    for (int pixel = 0; pixel < plane; pixel++) {
      int rgb = 0;
      for (int band = 0; band < 3; band++) {
        float level = values[band % (int) shape.head() * plane + pixel];
        rgb = 256 * rgb + Math.max(0, Math.min(255, Math.round(255 * level)));
      }
      image.setRGB(pixel % image.getWidth(), pixel / image.getWidth(), rgb);
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
      ImageIO.write(image, "png", stream);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }
}
