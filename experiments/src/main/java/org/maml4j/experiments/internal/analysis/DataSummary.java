package org.maml4j.experiments.internal.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.Inventory;

/** A data set's classes, images and splits, in words and as JSON. */
public final class DataSummary {
  private static final int MOST_CLASSES = 200;
  private static final int MOST_DUPLICATES = 10;

  private DataSummary() {}

  /** Describes the data, and warns of images that lie in more than one split. */
  public static Summary of(Inventory data, Consumer<String> warn) {
    if (!data.duplicates().isEmpty()) {
      warn.accept(leak(data.duplicates()));
    }
    return new Summary(lines(data), json(data));
  }

  private static String leak(List<List<Inventory.Image>> groups) {
    StringBuilder text =
        new StringBuilder(
            "Identical images lie in different splits, which can flatter a score. Keep one of each"
                + " group:");
    for (List<Inventory.Image> group :
        groups.subList(0, Math.min(groups.size(), MOST_DUPLICATES))) {
      text.append("\n  ")
          .append(
              group.stream()
                  .limit(MOST_DUPLICATES)
                  .map(image -> image.name() + " (" + word(image.split()) + ")")
                  .collect(
                      Collectors.joining(
                          " = ", "", group.size() > MOST_DUPLICATES ? " = ..." : "")));
    }
    if (groups.size() > MOST_DUPLICATES) {
      text.append(
          "\n  and %s more, which --json lists.".formatted(groups.size() - MOST_DUPLICATES));
    }
    return text.toString();
  }

  private static List<String> lines(Inventory data) {
    if (data.classes().isEmpty()) {
      return List.of(
          data.name() + ": a regression whose tasks are generated, without classes or images");
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s: %s classes, %s images of %s x %s, %s"
            .formatted(
                data.name(),
                data.classes().size(),
                sizes(data.classes()).getSum(),
                data.inputShape().get(1),
                data.inputShape().get(2),
                data.inputShape().head() == 1 ? "grey" : "colour"));
    lines.add("");
    TextTable splits = new TextTable().row("split", List.of(), "classes", "images", "in a class");
    TextTable classes = new TextTable().row("split", List.of(), "images", "class");
    for (Split split : Split.values()) {
      IntSummaryStatistics sizes = sizes(data.classes(split));
      splits.row(
          word(split),
          List.of(),
          String.valueOf(sizes.getCount()),
          String.valueOf(sizes.getSum()),
          range(sizes));
      data.classes(split)
          .forEach(
              each ->
                  classes.row(word(split), List.of(), String.valueOf(each.images()), each.name()));
    }
    lines.addAll(splits.lines());
    lines.add("");
    lines.addAll(
        data.classes().size() <= MOST_CLASSES
            ? classes.lines()
            : List.of("--json lists the classes."));
    return lines;
  }

  private static String range(IntSummaryStatistics sizes) {
    if (sizes.getCount() == 0) {
      return "";
    }
    return sizes.getMin() + (sizes.getMin() == sizes.getMax() ? "" : " to " + sizes.getMax());
  }

  private static Map<String, @Nullable Object> json(Inventory data) {
    Map<String, Object> splits = new LinkedHashMap<>();
    for (Split split : Split.values()) {
      IntSummaryStatistics sizes = sizes(data.classes(split));
      splits.put(
          word(split),
          new TreeMap<>(Map.of("classes", sizes.getCount(), "images", sizes.getSum())));
    }
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("dataset", data.name());
    json.put("fingerprint", data.fingerprint());
    json.put("shape", Arrays.stream(data.inputShape().getShape()).boxed().toList());
    json.put("images", sizes(data.classes()).getSum());
    json.put("splits", splits);
    json.put("classes", data.classes().stream().map(DataSummary::ofClass).toList());
    json.put(
        "duplicates",
        data.duplicates().stream()
            .map(group -> group.stream().map(DataSummary::ofImage).toList())
            .toList());
    return json;
  }

  private static Map<String, Object> ofClass(Inventory.Entry entry) {
    return new TreeMap<>(
        Map.of("name", entry.name(), "split", word(entry.split()), "images", entry.images()));
  }

  private static Map<String, Object> ofImage(Inventory.Image image) {
    return new TreeMap<>(
        Map.of("image", image.name(), "class", image.className(), "split", word(image.split())));
  }

  private static IntSummaryStatistics sizes(List<Inventory.Entry> classes) {
    return classes.stream().mapToInt(Inventory.Entry::images).summaryStatistics();
  }

  private static String word(Split split) {
    return split.name().toLowerCase(Locale.ROOT);
  }
}
