package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A pickled NumPy array in C order. A pickle makes it empty, and then fills it. */
public final class NumpyArray {
  private static final int MOST_AXES = 64;

  private long[] shape = {0};
  private long size;
  private NumpyType type;
  private Object data = "";

  NumpyArray() throws IOException {
    type = new NumpyType("i1");
  }

  /** Sets the content from what the pickle gave, none of which is trusted. */
  NumpyArray fill(Object lengths, Object dtype, boolean inRowOrder, Object bytes)
      throws IOException {
    if (!(lengths instanceof List<?> axes)
        || axes.size() > MOST_AXES
        || !axes.stream().allMatch(axis -> axis instanceof Long length && length >= 0)
        || !(dtype instanceof NumpyType items)
        || !(bytes instanceof String || bytes instanceof StoredString)) {
      throw new IOException("it is damaged: an array lacks its shape, dtype or data");
    }
    if (!inRowOrder && axes.size() > 1) {
      throw new IOException("an array is not in C order, which numpy.ascontiguousarray gives");
    }
    long held = bytes instanceof StoredString stored ? stored.length() : bytes.toString().length();
    // A double cannot overflow here, and is exact for any size that a file can have.
    double count = axes.stream().mapToDouble(axis -> (Long) axis).reduce(1, (a, b) -> a * b);
    if (count * items.itemBytes() != (double) held) {
      throw new IOException(
          "it is damaged: an array of " + items.name() + axes + " has " + held + " bytes");
    }
    shape = axes.stream().mapToLong(Long.class::cast).toArray();
    size = (long) count;
    type = items;
    data = bytes;
    return this;
  }

  /** Returns the length of each axis. */
  public long[] shape() {
    return shape.clone();
  }

  /** Returns how many items there are. */
  public long size() {
    return size;
  }

  /** Returns the items' dtype. */
  public NumpyType type() {
    return type;
  }

  /** Returns some of the data, on any thread, while the pickle's file is open. */
  public byte[] bytes(long from, int count) throws IOException {
    return data instanceof StoredString stored
        ? stored.read(from, count)
        : data.toString()
            .substring((int) from, (int) from + count)
            .getBytes(StandardCharsets.ISO_8859_1);
  }

  /** Returns every item, in order. */
  public List<Object> items() throws IOException {
    List<Object> items = new ArrayList<>();
    for (long i = 0; i < size; i++) {
      items.add(type.item(bytes(i * type.itemBytes(), type.itemBytes())));
    }
    return items;
  }
}
