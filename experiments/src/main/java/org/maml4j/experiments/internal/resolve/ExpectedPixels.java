package org.maml4j.experiments.internal.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.formats.internal.pictures.Resize;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;

/**
 * How the images were prepared that some weights were trained on. Weights fit other pixels just as
 * well, and then merely score worse.
 *
 * @param values as they would be typed, by option; what is not known is absent
 */
public record ExpectedPixels(Map<String, String> values) {
  private static final String PREFIX = "pixels.";
  private static final String INVERTED = "inverted";

  /** Reads a run's resolved options, and loads no plugin. */
  public static ExpectedPixels of(Map<String, Object> options) {
    Map<String, String> values = new TreeMap<>();
    if (options.containsKey("image-size")) {
      Map<String, Object> neutral =
          Map.of(
              "image-size",
              0,
              "channels",
              0,
              "resize",
              Resize.LANCZOS,
              "pixel-mean",
              0,
              "pixel-std",
              1);
      neutral.forEach((name, usual) -> values.put(name, spell(options.getOrDefault(name, usual))));
      boolean inverts = Resize.INK.toString().equals(options.get("resize"));
      Catalog.find(DataSpec.class, String.valueOf(options.get("dataset")))
          .ifPresent(
              data -> values.put(INVERTED, String.valueOf(inverts || data.has(Trait.DRAWINGS))));
    }
    return new ExpectedPixels(values);
  }

  /** Reads what {@link #toMetadata} wrote. */
  public static ExpectedPixels in(Map<String, String> metadata) {
    Map<String, String> values = new TreeMap<>();
    metadata.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX)) {
            values.put(key.substring(PREFIX.length()), value);
          }
        });
    if (!values.isEmpty()) {
      values.putIfAbsent("resize", Resize.LANCZOS.toString());
    }
    return new ExpectedPixels(values);
  }

  /** Returns entries for the metadata of an export. */
  public Map<String, String> toMetadata() {
    return values.keySet().stream().collect(Collectors.toMap(name -> PREFIX + name, values::get));
  }

  /** Says in what a run's pixels differ from these, if they do. */
  public Optional<String> differenceFrom(ExpectedPixels run) {
    List<String> differences = new ArrayList<>();
    values.forEach(
        (name, then) -> {
          String now = run.values.getOrDefault(name, then);
          if (!now.equals(then)) {
            differences.add(
                name.equals(INVERTED)
                    ? "images that were %sinverted to light on dark (here they are%s)"
                        .formatted(
                            then.equals("true") ? "" : "not ", now.equals("true") ? "" : " not")
                    : "--%s %s (here %s)".formatted(name, then, now));
          }
        });
    return Optional.of(String.join(", ", differences))
        .filter(all -> !all.isEmpty())
        .map("The weights were trained with %s."::formatted);
  }

  /** One number for all channels is the same as that number for each. */
  private static String spell(Object value) {
    List<String> numbers =
        (value instanceof List<?> items ? items : List.of(value))
            .stream().map(number -> String.valueOf(number).replaceFirst("\\.0$", "")).toList();
    return Set.copyOf(numbers).size() == 1 ? numbers.get(0) : String.join(",", numbers);
  }
}
