package org.maml4j.tasksets.internal.vectors;

import ai.djl.ndarray.types.DataType;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.arrays.StoredArray;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.tables.SourceRows;

/**
 * The vectors of one or more pairs of arrays, with their labels. Rows count from 0, as in NumPy.
 */
public final class Embeddings implements SourceRows {
  /** The arrays of one split, or of no split. */
  private record Part(
      StoredArray stored, @Nullable Split split, PlainArray x, List<String> labels) {}

  private final NavigableMap<Integer, Part> parts = new TreeMap<>();
  private int size;
  private int width;

  private Embeddings() {}

  /** Reads a file or a folder. A {@code .npy} file may have its labels in another beside it. */
  public static Embeddings read(Path place, boolean labelled, Consumer<String> warn) {
    Embeddings all = new Embeddings();
    for (VectorNames.Found found : VectorNames.find(place, labelled, warn)) {
      PlainArray x = FeatureFiles.features(found.features());
      StoredArray stored = found.labels();
      List<String> labels = stored == null ? List.of() : labels(stored);
      if (stored != null && labels.size() != x.shape().head()) {
        throw new InputException(
            "%s has %s examples, but %s has %s labels. Give one label for each row."
                .formatted(found.features(), x.shape().head(), stored, labels.size()));
      } else if (all.size > 0 && x.shape().tail() != all.width) {
        throw new InputException(
            "%s has %s features in a row, but %s has %s. Make both with the same network."
                .formatted(found.features(), x.shape().tail(), all.part(0).stored(), all.width));
      }
      all.parts.put(all.size, new Part(found.features(), found.split(), x, labels));
      all.size += (int) x.shape().head();
      all.width = (int) x.shape().tail();
    }
    return all;
  }

  /** Returns strings as they are, and numbers as the names that {@code extract} lists for them. */
  private static List<String> labels(StoredArray stored) {
    Optional<List<String>> strings = stored.strings();
    if (strings.isPresent()) {
      int blank = strings.get().indexOf("");
      if (blank >= 0) {
        throw new InputException(
            "%s has no label in row %s. Fill it in, or drop that example."
                .formatted(stored, blank));
      }
      return strings.get();
    }
    JsonNode names = Json.parseOrMissing(stored.metadata().getOrDefault("classes", "[]"));
    long[] labels = FeatureFiles.labels(stored);
    Map<Long, String> known = new HashMap<>();
    for (long label : labels) {
      if (names.isArray() && !names.isEmpty() && (label < 0 || label >= names.size())) {
        throw new InputException(
            "%s has the label %s, but the file's \"classes\" name only 0 to %s. Mend one of them."
                .formatted(stored, label, names.size() - 1));
      }
      known.computeIfAbsent(label, each -> names.path(each.intValue()).asText(each.toString()));
    }
    return Arrays.stream(labels).mapToObj(known::get).toList();
  }

  private Part part(int row) {
    return Objects.requireNonNull(parts.floorEntry(row)).getValue();
  }

  int width() {
    return width;
  }

  float[] values(int row) {
    PlainArray x = part(row).x();
    ByteBuffer bytes = x.bytes();
    bytes.position(number(row) * width * x.type().getNumOfBytes());
    float[] values = new float[width];
    if (x.type() == DataType.FLOAT32) {
      bytes.asFloatBuffer().get(values);
    } else {
      for (int i = 0; i < width; i++) {
        values[i] = (float) bytes.getDouble();
      }
    }
    return values;
  }

  /** Returns the splits that the arrays are named for. */
  public List<Split> splits() {
    return parts.values().stream().map(Part::split).filter(Objects::nonNull).toList();
  }

  /** Returns the split of a row, if the arrays are named for splits. */
  public Split split(int row) {
    return Objects.requireNonNull(part(row).split());
  }

  /** Tells whether {@code extract} wrote all of it, into one file. */
  public boolean isExtracted() {
    return parts.values().stream()
        .allMatch(
            part ->
                part.stored().metadata().containsKey("run")
                    && part.stored().file().equals(file(0)));
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public String name(int row) {
    return part(row).labels().get(number(row));
  }

  @Override
  public @Nullable String parent(int row) {
    return null;
  }

  @Override
  public Path file(int row) {
    return part(row).stored().file();
  }

  @Override
  public int number(int row) {
    return row - Objects.requireNonNull(parts.floorKey(row));
  }

  @Override
  public long hash(int row) {
    long hash = 0;
    for (float value : values(row)) {
      hash = SourceRows.mix(hash, Float.floatToIntBits(value + 0f));
    }
    return hash;
  }

  @Override
  public String layout() {
    return "vectors " + width;
  }

  @Override
  public Map<String, String> cells(int row) {
    return Map.of();
  }
}
