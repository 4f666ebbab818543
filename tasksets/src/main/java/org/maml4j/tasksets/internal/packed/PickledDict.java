package org.maml4j.tasksets.internal.packed;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.arrays.NumpyArray;
import org.maml4j.formats.internal.arrays.Unpickler;
import org.maml4j.tasksets.Split;

/** A pickled dict that says which row of some images is of which class, and may hold them too. */
record PickledDict(Map<?, ?> dict) {
  private static final int LARGEST_LABEL = 99_999;

  static PickledDict read(FileChannel file) throws IOException {
    if (Unpickler.read(file) instanceof Map<?, ?> dict) {
      return new PickledDict(dict);
    }
    throw new IOException("it is not a dict");
  }

  /**
   * Returns the classes of {@code image_data} and {@code class_dict} (learn2learn), or of {@code
   * data} and {@code labels} (MetaOptNet).
   *
   * @param known names by label, for a file that has none
   */
  List<PackedClass> classes(Split split, Map<Long, String> known) throws IOException {
    boolean listsRows = dict.containsKey("class_dict");
    if (!listsRows && !dict.containsKey("labels")) {
      throw new IOException("it is not a dict of image_data and class_dict, or of data and labels");
    }
    String key = listsRows ? "image_data" : "data";
    NumpyArray array = bytes(key);
    ImageStack stack = ImageStack.of(key, array.shape());
    int bytes = stack.imageBytes();
    PackedClass.Pixels all =
        (row, format) -> stack.picture(array.bytes((long) row * bytes, bytes), format);
    return listsRows
        ? listedRows(stack.images()).entrySet().stream()
            .map(rows -> PackedClass.ofRows(rows.getKey(), null, rows.getValue(), all))
            .toList()
        : labelled(stack.images(), all, split, known);
  }

  /**
   * Returns the classes of {@code labels}, or of {@code label_specific} with their superclasses.
   */
  List<PackedClass> labelled(
      int images, PackedClass.Pixels all, Split split, Map<Long, String> known) throws IOException {
    List<Long> labels =
        labels(dict.containsKey("label_specific") ? "label_specific" : "labels", images);
    Map<Long, String> names = names(known);
    boolean named = names.keySet().containsAll(labels);
    List<Long> general =
        dict.containsKey("label_general") ? labels("label_general", images) : List.of();
    Map<Long, String> parents =
        dict.containsKey("label_general_str") ? numbered("label_general_str") : Map.of();
    Map<Long, List<Long>> rows = new TreeMap<>();
    for (int row = 0; row < images; row++) {
      rows.computeIfAbsent(labels.get(row), unused -> new ArrayList<>()).add((long) row);
    }
    Map<String, PackedClass> classes = new LinkedHashMap<>();
    for (Map.Entry<Long, List<Long>> own : rows.entrySet()) {
      String name =
          named ? Objects.requireNonNull(names.get(own.getKey())) : nameOf(own.getKey(), split);
      String parent =
          general.isEmpty() ? null : parents.get(general.get(own.getValue().get(0).intValue()));
      if (classes.put(name, PackedClass.ofRows(name, parent, own.getValue(), all)) != null) {
        throw new IOException("it gives two labels the name \"" + name + "\"");
      }
    }
    return List.copyOf(classes.values());
  }

  private Map<Long, String> names(Map<Long, String> known) throws IOException {
    if (dict.containsKey("label_specific_str")) {
      return numbered("label_specific_str");
    }
    if (!(dict.get("catname2label") instanceof Map<?, ?> byName)) {
      return known;
    }
    Map<Long, String> names = new HashMap<>();
    byName.forEach(
        (name, label) -> {
          if (label instanceof Long number) {
            names.put(number, name.toString());
          }
        });
    return names;
  }

  /** Returns a list of texts by their places in it. */
  Map<Long, String> numbered(String key) throws IOException {
    Map<Long, String> texts = new HashMap<>();
    for (String text : items(key, dict.get(key), String.class, "texts")) {
      texts.put((long) texts.size(), text);
    }
    return texts;
  }

  /** Returns one whole number for each image. */
  List<Long> labels(String key, int images) throws IOException {
    List<Long> labels = integers(key, dict.get(key));
    if (labels.size() != images) {
      throw new IOException("it has " + labels.size() + " labels for " + images + " images");
    }
    return labels;
  }

  /** Returns an array of uint8. */
  NumpyArray bytes(String key) throws IOException {
    if (!(dict.get(key) instanceof NumpyArray array)) {
      throw new IOException("it has no NumPy array " + key);
    }
    if (!array.type().name().equals("uint8")) {
      throw new IOException(key + " holds " + array.type().name() + ", not uint8");
    }
    return array;
  }

  private Map<String, List<Long>> listedRows(int images) throws IOException {
    if (!(dict.get("class_dict") instanceof Map<?, ?> listed)) {
      throw new IOException("class_dict is not a dict");
    }
    Map<String, List<Long>> classes = new LinkedHashMap<>();
    BitSet taken = new BitSet();
    for (Map.Entry<?, ?> entry : listed.entrySet()) {
      String what = "class_dict[" + entry.getKey() + "]";
      List<Long> rows = integers(what, entry.getValue());
      for (long row : rows) {
        if (row < 0 || row >= images) {
          throw new IOException(what + " names row " + row + " of only " + images + " images");
        }
        if (taken.get((int) row)) {
          throw new IOException("class_dict names row " + row + " twice");
        }
        taken.set((int) row);
      }
      classes.put(entry.getKey().toString(), rows);
    }
    return classes;
  }

  /** Returns a name that sorts as its label does. Each file may number its classes afresh. */
  private static String nameOf(long label, Split split) throws IOException {
    if (label < 0 || label > LARGEST_LABEL) {
      throw new IOException("its label " + label + " is not between 0 and " + LARGEST_LABEL);
    }
    return String.format(Locale.ROOT, "%05d-%s", label, split.name().toLowerCase(Locale.ROOT));
  }

  private static List<Long> integers(String what, @Nullable Object value) throws IOException {
    return items(what, value, Long.class, "whole numbers");
  }

  private static <T> List<T> items(String what, @Nullable Object value, Class<T> type, String kind)
      throws IOException {
    Object items =
        value instanceof NumpyArray array && array.size() <= ImageStack.MOST_IMAGES
            ? array.items()
            : value;
    if (items instanceof List<?> list && list.stream().allMatch(type::isInstance)) {
      return list.stream().map(type::cast).toList();
    }
    throw new IOException(what + " is not a list of " + kind);
  }
}
