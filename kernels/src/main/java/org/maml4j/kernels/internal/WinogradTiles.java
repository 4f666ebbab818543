package org.maml4j.kernels.internal;

import java.util.Arrays;
import org.maml4j.kernels.internal.Transform.Walk;
import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * Examples cut into tiles of 4 × 4, and moved to and from Winograd's {@code
 * [point][tile][channel]}. That is done for a chunk at a time, which is as many bands of tiles as
 * stay in the cache.
 */
final class WinogradTiles {
  private final FeatureMap grid;
  private final int across;
  private final int down;
  private final int bands;
  private final int bandsOfChunk;
  private final int plane;

  /** The length of a row of a band with its padding. */
  private final int padded;

  private final Walk readRows;
  private final Walk readColumns;
  private final Walk writeColumns;
  private final Walk writeRows;

  /** Takes chunks of about 40 tiles, or a multiple of that. */
  WinogradTiles(FeatureMap grid, int examples, int multiple) {
    int channels = grid.channels();
    this.grid = grid;
    this.across = (grid.width() + 3) / 4;
    this.down = (grid.height() + 3) / 4;
    this.bands = examples * down;
    this.bandsOfChunk = Math.min(bands, multiple * 5 * Math.max(1, 8 / across));
    this.plane = bandsOfChunk * across * channels;
    this.padded = (4 * across + 2) * channels;
    this.readRows = new Walk(1, grid.row(), grid.row(), 0, padded, 0);
    this.readColumns = new Walk(across, channels, channels, 4 * channels, plane, channels);
    this.writeColumns = new Walk(across, channels, plane, channels, channels, 4 * channels);
    this.writeRows = new Walk(1, grid.row(), padded, 0, grid.row(), 0);
  }

  int channels() {
    return grid.channels();
  }

  /** Returns the distance between two points. */
  int plane() {
    return plane;
  }

  int chunks() {
    return (bands + bandsOfChunk - 1) / bandsOfChunk;
  }

  int tiles(int chunk) {
    return bands(chunk) * across;
  }

  private int bands(int chunk) {
    return Math.min(bandsOfChunk, bands - chunk * bandsOfChunk);
  }

  /**
   * Transforms a chunk of inputs, with a border of one around each tile, or of output gradients.
   */
  void read(Scope outer, Transform kind, float[] examples, int chunk, float[] points, int at) {
    int border = kind == Transform.INPUT ? 1 : 0;
    int height = 4 + 2 * border;
    try (Scope scope = outer.scope()) {
      float[] edge = scope.take(6L * grid.row());
      float[] strip = scope.take(6L * padded);
      for (int i = 0; i < 6; i++) {
        Arrays.fill(strip, i * padded, i * padded + channels(), 0);
        Arrays.fill(strip, i * padded + grid.row(), (i + 1) * padded, 0);
      }
      for (int b = 0; b < bands(chunk); b++) {
        int band = chunk * bandsOfChunk + b;
        int top = band % down * 4 - border;
        int from = band / down * grid.size() + top * grid.row();
        int start = Math.max(0, -top) * grid.row();
        int end = Math.min(height, grid.height() - top) * grid.row();
        boolean inside = end - start == height * grid.row();
        if (!inside) {
          Arrays.fill(edge, 0, start, 0);
          System.arraycopy(examples, from + start, edge, start, end - start);
          Arrays.fill(edge, end, height * grid.row(), 0);
        }
        scope
            .kernels()
            .transform(
                kind,
                readRows,
                inside ? examples : edge,
                inside ? from : 0,
                strip,
                border * channels());
        for (int i = 0; i < 6; i++) {
          scope
              .kernels()
              .transform(
                  kind,
                  readColumns,
                  strip,
                  i * padded,
                  points,
                  at + 6 * i * plane + b * across * channels());
        }
      }
    }
  }

  /** Turns a chunk of products into outputs. */
  void write(Scope outer, float[] points, int chunk, float[] examples) {
    try (Scope scope = outer.scope()) {
      float[] edge = scope.take(6L * grid.row());
      float[] strip = scope.take(6L * padded);
      for (int b = 0; b < bands(chunk); b++) {
        int band = chunk * bandsOfChunk + b;
        int top = band % down * 4;
        int to = band / down * grid.size() + top * grid.row();
        for (int i = 0; i < 6; i++) {
          scope
              .kernels()
              .transform(
                  Transform.OUTPUT,
                  writeColumns,
                  points,
                  6 * i * plane + b * across * channels(),
                  strip,
                  i * padded);
        }
        boolean inside = top + 4 <= grid.height();
        scope
            .kernels()
            .transform(
                Transform.OUTPUT, writeRows, strip, 0, inside ? examples : edge, inside ? to : 0);
        if (!inside) {
          System.arraycopy(edge, 0, examples, to, (grid.height() - top) * grid.row());
        }
      }
    }
  }
}
