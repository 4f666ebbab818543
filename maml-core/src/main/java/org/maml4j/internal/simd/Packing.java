package org.maml4j.internal.simd;

import ai.djl.ndarray.types.Shape;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.maml4j.PlainArray;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Kernels;

/**
 * Where a network's parameters lie in one array: each as {@code [tap][input][output]}, with zeros
 * for padding. Weights, gradients and the optimizer's state all have this form.
 */
public final class Packing {
  private final Map<String, Part> parts = new LinkedHashMap<>();
  private int size;

  /**
   * One parameter.
   *
   * @param taps its height and width, and its inputs without padding
   * @param down the distance between rows of taps, as {@code across} is that between columns
   */
  public record Part(Shape shape, int at, int length, FeatureMap taps, int down, int across) {
    private int place(int index) {
      int tap = index % taps.positions();
      return at
          + tap / taps.width() * down
          + tap % taps.width() * across
          + index / taps.positions() % taps.channels() * Kernels.pad((int) shape.head())
          + index / taps.size();
    }
  }

  Packing() {}

  /** Appends a value for each channel, and returns where it starts. */
  int add(String name, int channels) {
    return add(name, new Shape(channels), new FeatureMap(1, 1, 1), 1, false);
  }

  /**
   * Appends weights, whose shape starts with their outputs.
   *
   * @param inputs with their padding
   * @param byColumns whether a column's taps are neighbours, as in {@link Patches}
   */
  int add(String name, Shape shape, FeatureMap taps, int inputs, boolean byColumns) {
    int outputs = Kernels.pad((int) shape.head());
    int tap = Math.multiplyExact(inputs, outputs);
    Part part =
        new Part(
            shape,
            size,
            Math.multiplyExact(taps.positions(), tap),
            taps,
            byColumns ? tap : taps.width() * tap,
            byColumns ? taps.height() * tap : tap);
    parts.put(name, part);
    size = Math.addExact(size, part.length);
    return part.at;
  }

  /** Returns the array's length. */
  public int size() {
    return size;
  }

  /** Returns the parameters' names. */
  public Set<String> names() {
    return parts.keySet();
  }

  /** Returns a parameter's place. */
  public Part part(String name) {
    return Objects.requireNonNull(parts.get(name));
  }

  /** Lays out values of the right shapes. Absent ones are zero. */
  public float[] pack(Map<String, PlainArray> values) {
    float[] packed = new float[size + Kernels.PANEL];
    values.forEach(
        (name, value) -> {
          Part part = part(name);
          float[] floats = value.toFloats();
          for (int i = 0; i < floats.length; i++) {
            packed[part.place(i)] = floats[i];
          }
        });
    return packed;
  }

  /** Copies out some parameters, in PyTorch's shapes. */
  public Map<String, PlainArray> unpack(float[] packed, Collection<String> names) {
    Map<String, PlainArray> values = new LinkedHashMap<>();
    for (String name : names) {
      Part part = part(name);
      float[] floats = new float[(int) part.shape.size()];
      for (int i = 0; i < floats.length; i++) {
        floats[i] = packed[part.place(i)];
      }
      values.put(name, PlainArray.of(floats, part.shape.getShape()));
    }
    return values;
  }
}
