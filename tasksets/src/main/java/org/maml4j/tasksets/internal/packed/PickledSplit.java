package org.maml4j.tasksets.internal.packed;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.arrays.NumpyArray;
import org.maml4j.formats.internal.arrays.Unpickler;
import org.maml4j.tasksets.Split;

/**
 * A split as a pickled dict: {@code image_data} and {@code class_dict} (learn2learn), or {@code
 * data} and {@code labels} (MetaOptNet).
 */
record PickledSplit(FileChannel file, List<PackedClass> classes) implements PackedSplit {
  private static final int LARGEST_LABEL = 99_999;

  static PickledSplit open(Path path, Split split) throws IOException {
    FileChannel file = FileChannel.open(path);
    try {
      return new PickledSplit(file, classesOf(Unpickler.read(file), split));
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  private static List<PackedClass> classesOf(Object content, Split split) throws IOException {
    if (!(content instanceof Map<?, ?> dict)
        || !(dict.containsKey("class_dict") || dict.containsKey("labels"))) {
      throw new IOException("it is not a dict of image_data and class_dict, or of data and labels");
    }
    boolean listsRows = dict.containsKey("class_dict");
    String key = listsRows ? "image_data" : "data";
    if (!(dict.get(key) instanceof NumpyArray array)) {
      throw new IOException("it has no NumPy array " + key);
    }
    if (!array.type().name().equals("uint8")) {
      throw new IOException(key + " holds " + array.type().name() + ", not uint8");
    }
    Stack stack = Stack.of(key, array.shape());
    Map<String, List<Long>> rows =
        listsRows ? listedRows(dict, stack.images()) : labelledRows(dict, stack.images(), split);
    List<PackedClass> classes = new ArrayList<>();
    int bytes = stack.imageBytes();
    rows.forEach(
        (name, own) ->
            classes.add(
                new PackedClass(
                    name,
                    stack.withImages(own.size()),
                    image -> array.bytes(own.get(image) * bytes, bytes))));
    return classes;
  }

  private static Map<String, List<Long>> listedRows(Map<?, ?> dict, int images) throws IOException {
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

  private static Map<String, List<Long>> labelledRows(Map<?, ?> dict, int images, Split split)
      throws IOException {
    List<Long> labels = integers("labels", dict.get("labels"));
    if (labels.size() != images) {
      throw new IOException("it has " + labels.size() + " labels for " + images + " images");
    }
    Map<Object, String> names = new HashMap<>();
    if (dict.get("catname2label") instanceof Map<?, ?> byName) {
      byName.forEach(
          (name, label) -> {
            if (label instanceof Long) {
              names.put(label, name.toString());
            }
          });
    }
    boolean named = names.keySet().containsAll(labels);
    Map<String, List<Long>> classes = new LinkedHashMap<>();
    for (int row = 0; row < images; row++) {
      long label = labels.get(row);
      String name = named ? names.get(label) : nameOf(label, split);
      classes.computeIfAbsent(name, unused -> new ArrayList<>()).add((long) row);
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
    Object items = value;
    if (value instanceof NumpyArray array
        && array.type().isInteger()
        && array.size() <= Stack.MOST_IMAGES) {
      items = array.items();
    }
    if (items instanceof List<?> list && list.stream().allMatch(Long.class::isInstance)) {
      return list.stream().map(Long.class::cast).toList();
    }
    throw new IOException(what + " is not a list of whole numbers");
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
