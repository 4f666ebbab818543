package org.maml4j.tasksets.internal.tables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.tasksets.internal.text.Ngrams;

/** A column's values in memory. It is filled by one thread, and then only read. */
abstract sealed class ColumnValues {
  private static final int SHIFT = 10;
  private static final int BLOCK = 1 << SHIFT;

  /** Returns a row's value as a cell. */
  abstract String cell(int row);

  /** Returns a hash of a row's value, however the file spelled it. */
  abstract long hash(int row);

  private static long hashOf(String text) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }

  /** Numbers, in small blocks, so that growing copies nothing. */
  static final class Reals extends ColumnValues {
    private final List<double[]> blocks = new ArrayList<>();
    private int size;

    void add(double value) {
      if (size % BLOCK == 0) {
        blocks.add(new double[BLOCK]);
      }
      // Adding 0 turns -0 into 0.
      blocks.get(size >> SHIFT)[size % BLOCK] = value + 0.0;
      size++;
    }

    double get(int row) {
      return blocks.get(row >> SHIFT)[row % BLOCK];
    }

    @Override
    String cell(int row) {
      return Cells.of(get(row));
    }

    @Override
    long hash(int row) {
      return Double.doubleToLongBits(get(row));
    }
  }

  /** Names that repeat, each kept once and numbered as it first appears. */
  static final class Names extends ColumnValues {
    private final Map<String, Integer> codes = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private int[] rows = new int[BLOCK];
    private int size;

    /** Adds a row, and tells whether its name is new. */
    boolean add(String cell) {
      int known = names.size();
      Integer code = codes.get(cell);
      if (code == null) {
        String name = Cells.canonical(cell);
        code = codes.computeIfAbsent(name, unused -> known);
        codes.put(cell, code);
        if (code == known) {
          names.add(name);
        }
      }
      if (size == rows.length) {
        rows = Arrays.copyOf(rows, 2 * size);
      }
      rows[size++] = code;
      return code == known;
    }

    List<String> names() {
      return names;
    }

    int code(int row) {
      return rows[row];
    }

    @Override
    String cell(int row) {
      return names.get(rows[row]);
    }

    @Override
    long hash(int row) {
      return hashOf(cell(row));
    }
  }

  /** Texts, with their sparse counts of n-grams. */
  static final class Texts extends ColumnValues {
    private static final int OVERHEAD = 72;

    private final List<String> texts = new ArrayList<>();
    private final List<int[]> counts = new ArrayList<>();

    /** Adds a row, and returns the bytes that it takes. */
    long add(String cell, int buckets) {
      int[] entries = Ngrams.count(cell, buckets);
      texts.add(Cells.canonical(cell));
      counts.add(entries);
      return OVERHEAD + 2L * cell.length() + (long) Integer.BYTES * entries.length;
    }

    int[] counts(int row) {
      return counts.get(row);
    }

    @Override
    String cell(int row) {
      return texts.get(row);
    }

    @Override
    long hash(int row) {
      return hashOf(cell(row));
    }
  }
}
