package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.formats.internal.pictures.Background;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/**
 * The classes, or groups of a regression, that some weights have been trained on, in every run that
 * led to them.
 */
public record TrainedClasses(List<Source> sources) {
  /** Of weights that have seen no class, or whose past is unknown. */
  public static final TrainedClasses NONE = new TrainedClasses(List.of());

  static final String KEY = "trained_classes";

  /** So many images are recorded in all, unless that leaves a class fewer than its least. */
  private static final int RECORDED = 4096;

  private static final int LEAST_OF_A_CLASS = 4;
  private static final int HASH_DIGITS = 12;

  /**
   * Classes of one data set.
   *
   * @param images for each class, the lowest of its examples' {@link #hashes} in hexadecimal, so
   *     that two classes are sampled alike; empty in checkpoints of 0.1.0
   * @param background of the images, as the network got them; mixed for other examples
   */
  public record Source(
      String dataset,
      String fingerprint,
      List<String> classes,
      List<String> images,
      Background background) {
    /** Returns the recorded hashes of a class, rising. */
    public long[] recorded(int index) {
      String digits = images.isEmpty() ? "" : images.get(index);
      long[] hashes = new long[digits.length() / HASH_DIGITS];
      Arrays.setAll(
          hashes,
          i -> HexFormat.fromHexDigitsToLong(digits, i * HASH_DIGITS, (i + 1) * HASH_DIGITS));
      return hashes;
    }

    /** Returns the hash up to which all of a class's images are recorded. */
    public long recordedUpTo(int index) {
      long[] hashes = recorded(index);
      return hashes.length < quota(classes.size()) ? Long.MAX_VALUE : hashes[hashes.length - 1];
    }

    private boolean isWhole() {
      return !classes.contains(null)
          && (images.isEmpty() || images.size() == classes.size())
          && images.stream()
              .allMatch(digits -> digits != null && digits.chars().allMatch(HexFormat::isHexDigit));
    }
  }

  private static int quota(int classes) {
    return Math.max(LEAST_OF_A_CLASS, RECORDED / classes);
  }

  /** Reads them from the metadata of a checkpoint or an export. */
  public static TrainedClasses in(Map<String, String> metadata) throws JsonProcessingException {
    JsonNode list = Json.parse(metadata.getOrDefault(KEY, "[]"));
    for (JsonNode each : list) {
      if (each instanceof ObjectNode source && !source.has("images")) {
        boolean drawings =
            Catalog.find(DataSpec.class, source.path("dataset").asText())
                .filter(spec -> spec.has(Trait.DRAWINGS))
                .isPresent();
        source
            .put("background", (drawings ? Background.DARK : Background.MIXED).name())
            .putArray("images");
      }
    }
    Source[] sources = Json.read(list.toString(), Source[].class);
    if (sources == null
        || !Stream.of(sources).allMatch(source -> source != null && source.isWhole())) {
      throw new JsonMappingException(null, "the list of trained classes is damaged");
    }
    return new TrainedClasses(List.of(sources));
  }

  /** Returns the classes of the training split. */
  public static TrainedClasses of(Tasksets data) {
    return DataClasses.behind(data.train())
        .map(all -> new TrainedClasses(List.of(source(data.name(), all))))
        .orElse(NONE);
  }

  private static Source source(String dataset, DataClasses data) {
    List<Integer> classes = data.in(Split.TRAIN);
    List<String> images = new ArrayList<>();
    for (int each : classes) {
      images.add(
          LongStream.of(hashes(data, each))
              .limit(quota(classes.size()))
              .mapToObj(hash -> HexFormat.of().toHexDigits(hash, HASH_DIGITS))
              .collect(Collectors.joining()));
    }
    return new Source(
        dataset,
        data.fingerprint(),
        classes.stream().map(data::name).toList(),
        images,
        data.background(Split.TRAIN));
  }

  /** Returns the hashes of a class's different examples, as short as they are recorded, rising. */
  public static long[] hashes(DataClasses data, int index) {
    return data.hashes(index)
        .filter(hash -> hash != Picture.TOO_SMALL)
        .map(hash -> hash >>> (Long.SIZE - 4 * HASH_DIGITS))
        .sorted()
        .distinct()
        .toArray();
  }

  /** Returns these classes and the others. Of two records of the same classes, the fuller stays. */
  public TrainedClasses and(TrainedClasses others) {
    Map<List<Object>, Source> all = new LinkedHashMap<>();
    for (Source each : Stream.concat(sources.stream(), others.sources.stream()).toList()) {
      all.merge(
          List.of(each.dataset(), each.fingerprint(), each.classes()),
          each,
          (one, other) -> one.images().isEmpty() ? other : one);
    }
    return new TrainedClasses(List.copyOf(all.values()));
  }

  /** Returns the names of all these classes. */
  public Set<String> names() {
    return sources.stream()
        .flatMap(source -> source.classes().stream())
        .collect(Collectors.toSet());
  }

  /** Returns the background of the images that were trained on last. */
  public Background background() {
    return sources.isEmpty() ? Background.MIXED : sources.get(sources.size() - 1).background();
  }

  /** Tells whether some of these classes are from exactly the data of this fingerprint. */
  public boolean include(String fingerprint) {
    return sources.stream().anyMatch(source -> source.fingerprint().equals(fingerprint));
  }

  /** Returns them as metadata. */
  public Map<String, String> toMetadata() {
    return Map.of(KEY, Json.line(sources));
  }
}
