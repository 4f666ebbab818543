package org.maml4j.tasksets.internal.datasets;

import org.maml4j.tasksets.DataSpec;

/**
 * The networks and rates that learn on each kind of rows. Few classes are soon learned by heart, so
 * runs are short.
 */
final class RowDefaults {
  private RowDefaults() {}

  /** Columns of numbers and categories, in classes. */
  static DataSpec ofColumns(DataSpec spec) {
    return brief(spec, "cosine-mlp");
  }

  /** Hashed text, in classes. */
  static DataSpec ofText(DataSpec spec) {
    return brief(spec, "weighted")
        .prefer("iterations", 3000)
        .prefer("meta-batch-size", 8)
        .prefer("meta-lr", 0.003)
        .prefer("schedule", "cosine");
  }

  /** Embeddings, in classes. */
  static DataSpec ofVectors(DataSpec spec) {
    return brief(spec, "weighted");
  }

  /** Any features, with a real target. */
  static DataSpec ofTargets(DataSpec spec) {
    return spec.prefer("model", "mlp")
        .prefer("meta-batch-size", 16)
        .prefer("iterations", 5000)
        .prefer("adaptation-steps", 5)
        .prefer("fast-lr", 0.05)
        .prefer("meta-lr", 0.001);
  }

  private static DataSpec brief(DataSpec spec, String model) {
    return spec.prefer("model", model).prefer("meta-batch-size", 4).prefer("iterations", 1000);
  }
}
