package org.maml4j.tasksets.internal.datasets;

import org.maml4j.tasksets.DataSpec;

/** The networks and rates that learn on each kind of rows. */
final class RowDefaults {
  private RowDefaults() {}

  /** Columns of numbers and categories, in classes. */
  static DataSpec ofColumns(DataSpec spec) {
    return spec;
  }

  /** Hashed text, in classes. */
  static DataSpec ofText(DataSpec spec) {
    return spec;
  }

  /** Embeddings, in classes. */
  static DataSpec ofVectors(DataSpec spec) {
    return spec;
  }

  /** Any features, with a real target. */
  static DataSpec ofTargets(DataSpec spec) {
    return spec;
  }
}
