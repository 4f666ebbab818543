package org.maml4j.experiments.internal.analysis;

import ai.djl.ndarray.types.Shape;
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
import org.maml4j.experiments.internal.store.DataClasses;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.Inventory;
import org.maml4j.tasksets.internal.sampling.DataSet;

/** A data set's classes or groups, examples and splits, in words and as JSON. */
public final class DataSummary {
  private static final int MOST_CLASSES = 200;
  private static final int MOST_DUPLICATES = 10;

  private final Inventory data;
  private final @Nullable DataClasses classes;

  private DataSummary(Inventory data, @Nullable DataClasses classes) {
    this.data = data;
    this.classes = classes;
  }

  /** Describes the data, and warns of images that lie in more than one split. */
  public static Summary of(DataSet source, DataSpec spec, Consumer<String> warn) {
    DataClasses classes = DataClasses.of(source).orElse(null);
    Inventory data = source.inventory();
    if (classes == null) {
      // Tasks that a user's code makes have no name but their spec's.
      data =
          new Inventory(spec.name(), data.fingerprint(), data.inputShape(), List.of(), List.of());
    }
    if (!data.duplicates().isEmpty()) {
      warn.accept(leak(data.duplicates()));
    }
    DataSummary summary = new DataSummary(data, classes);
    return new Summary(
        classes == null ? List.of(generated(data, spec)) : summary.lines(classes), summary.json());
  }

  private static String generated(Inventory data, DataSpec spec) {
    String kind =
        spec.has(Trait.CLASSES)
            ? "a classification whose tasks are generated, so its classes cannot be listed"
            : "a regression whose tasks are generated, without classes or images";
    boolean plain = data.inputShape().equals(new Shape(1));
    return data.name()
        + ": "
        + kind
        + (plain ? "" : ". An example has the shape " + data.inputShape());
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

  private List<String> lines(DataClasses words) {
    Shape shape = data.inputShape();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s: %s %s, %s %s of %s"
            .formatted(
                data.name(),
                data.classes().size(),
                words.plural(),
                sizes(data.classes()).getSum(),
                words.noun(),
                words.hasImages()
                    ? "%s x %s, %s"
                        .formatted(
                            shape.get(1), shape.get(2), shape.head() == 1 ? "grey" : "colour")
                    : shape.size() + (shape.size() == 1 ? " feature" : " features")));
    lines.add("");
    TextTable splits =
        new TextTable()
            .row("split", List.of(), words.plural(), words.noun(), "in a " + words.singular());
    TextTable all = new TextTable().row("split", List.of(), words.noun(), words.singular());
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
              each -> all.row(word(split), List.of(), String.valueOf(each.images()), each.name()));
    }
    lines.addAll(splits.lines());
    lines.add("");
    lines.addAll(
        data.classes().size() <= MOST_CLASSES
            ? all.lines()
            : List.of("--json lists the " + words.plural() + "."));
    return lines;
  }

  private static String range(IntSummaryStatistics sizes) {
    if (sizes.getCount() == 0) {
      return "";
    }
    return sizes.getMin() + (sizes.getMin() == sizes.getMax() ? "" : " to " + sizes.getMax());
  }

  private String examplesKey() {
    return classes == null || classes.hasImages() ? "images" : "examples";
  }

  private Map<String, @Nullable Object> json() {
    String classesKey = classes == null ? "classes" : classes.plural();
    Map<String, Object> splits = new LinkedHashMap<>();
    for (Split split : Split.values()) {
      IntSummaryStatistics sizes = sizes(data.classes(split));
      splits.put(
          word(split),
          new TreeMap<>(Map.of(classesKey, sizes.getCount(), examplesKey(), sizes.getSum())));
    }
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("dataset", data.name());
    json.put("fingerprint", data.fingerprint());
    json.put("shape", Arrays.stream(data.inputShape().getShape()).boxed().toList());
    json.put(examplesKey(), sizes(data.classes()).getSum());
    json.put("splits", splits);
    json.put(classesKey, data.classes().stream().map(this::ofClass).toList());
    if (classes == null || classes.hasImages()) {
      json.put(
          "duplicates",
          data.duplicates().stream()
              .map(group -> group.stream().map(DataSummary::ofImage).toList())
              .toList());
    }
    return json;
  }

  private Map<String, Object> ofClass(Inventory.Entry entry) {
    return new TreeMap<>(
        Map.of("name", entry.name(), "split", word(entry.split()), examplesKey(), entry.images()));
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
