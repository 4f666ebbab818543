package org.maml4j.internal.simd;

import ai.djl.ndarray.types.Shape;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.maml4j.PlainArray;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * Where a network's parameters lie in one array: each as {@code [tap][input][output]}, with zeros
 * for padding. Weights, gradients and the optimizer's state all have this form.
 */
public final class Packing {
  private static final int LINE = 16;

  private final Map<String, Part> parts = new LinkedHashMap<>();
  private int size;

  /**
   * One parameter.
   *
   * @param taps its height and width, and its inputs without padding
   * @param down the distance between rows of taps, as {@code across} is that between columns
   */
  public record Part(Shape shape, int at, int length, FeatureMap taps, int down, int across) {
    /** Copies values from PyTorch's order, {@code [output][input][tap]}, or to it. */
    private void move(float[] values, int from, float[] packed, boolean packs) {
      int outputs = (int) shape.head();
      int columns = taps.size();
      int[] rows = new int[columns];
      for (int column = 0; column < columns; column++) {
        int tap = column % taps.positions();
        rows[column] =
            at
                + tap / taps.width() * down
                + tap % taps.width() * across
                + column / taps.positions() * Kernels.pad(outputs);
      }
      // A line of the cache at a time, on the packed side.
      for (int first = 0; first < outputs; first += LINE) {
        int count = Math.min(LINE, outputs - first);
        for (int column = 0; column < columns; column++) {
          int i = from + first * columns + column;
          int j = rows[column] + first;
          if (packs) {
            for (int k = 0; k < count; k++) {
              packed[j + k] = values[i + k * columns];
            }
          } else {
            for (int k = 0; k < count; k++) {
              values[i + k * columns] = packed[j + k];
            }
          }
        }
      }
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
    values.forEach((name, value) -> part(name).move(value.toFloats(), 0, packed, true));
    return packed;
  }

  /** Copies out some parameters, in PyTorch's shapes. */
  public Map<String, PlainArray> unpack(float[] packed, Collection<String> names) {
    Map<String, PlainArray> values = new LinkedHashMap<>();
    for (String name : names) {
      Part part = part(name);
      float[] floats = new float[(int) part.shape.size()];
      part.move(floats, 0, packed, false);
      values.put(name, PlainArray.of(floats, part.shape.getShape()));
    }
    return values;
  }

  /** Lays out these parameters, which lie one after the other in {@code values}. */
  float[] pack(Scope scope, List<String> names, float[] values) {
    float[] packed = scope.filled(size, 0);
    move(names, values, packed, true);
    return packed;
  }

  /** The reverse of {@link #pack(Scope, List, float[])}. */
  void unpack(float[] packed, List<String> names, float[] values) {
    move(names, values, packed, false);
  }

  private void move(List<String> names, float[] values, float[] packed, boolean packs) {
    int from = 0;
    for (String name : names) {
      part(name).move(values, from, packed, packs);
      from += (int) part(name).shape.size();
    }
  }
}
