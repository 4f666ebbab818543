package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

/** The classes that some weights have been trained on, in every run that led to them. */
public record TrainedClasses(List<Source> sources) {
  /** Of weights that have seen no class, or whose past is unknown. */
  public static final TrainedClasses NONE = new TrainedClasses(List.of());

  static final String KEY = "trained_classes";

  /** Classes of one data set, by name, which outlasts a change of the image size. */
  public record Source(String dataset, String fingerprint, List<String> classes) {}

  /** Reads them from the metadata of a checkpoint or an export. */
  public static TrainedClasses in(Map<String, String> metadata) throws JsonProcessingException {
    return new TrainedClasses(List.of(Json.read(metadata.getOrDefault(KEY, "[]"), Source[].class)));
  }

  /** Returns the classes of the training split. */
  public static TrainedClasses of(Tasksets data) {
    List<String> names = names(data, Split.TRAIN);
    return names.isEmpty()
        ? NONE
        : new TrainedClasses(List.of(new Source(data.name(), data.fingerprint(), names)));
  }

  private static List<String> names(Tasksets data, Split split) {
    return data.split(split).classes().stream().map(data.classNames()::get).toList();
  }

  /** Returns these classes and the others. */
  public TrainedClasses and(TrainedClasses others) {
    return new TrainedClasses(
        Stream.concat(sources.stream(), others.sources.stream()).distinct().toList());
  }

  /** Returns the names of a split's classes that are among these. */
  public List<String> among(Tasksets data, Split split) {
    Set<String> trained = new HashSet<>();
    sources.stream()
        .filter(source -> source.dataset().equals(data.name()))
        .forEach(source -> trained.addAll(source.classes()));
    return names(data, split).stream().filter(trained::contains).toList();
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
