package org.maml4j.experiments.internal.setup;

import java.util.Map;
import java.util.Optional;
import org.maml4j.experiments.internal.options.Brought;
import org.maml4j.experiments.internal.options.Settings;

/** What each algorithm changes of MAML's defaults. They were chosen on validation classes. */
final class AlgorithmDefaults {
  private static final int DRAWINGS_OF_A_CLASS = 20;

  static final Map<String, Object> FOMAML = Map.of("meta-batch-size", onImages(8));
  static final Map<String, Object> ANIL =
      Map.of("adaptation-steps", onImages(5), "meta-batch-size", onImages(8));
  static final Map<String, Object> META_SGD = Map.of("meta-batch-size", onImages(8));
  static final Map<String, Object> META_CURVATURE = Map.of("meta-batch-size", onImages(8));
  static final Map<String, Object> MAML_PLUS_PLUS =
      Map.of(
          "adaptation-steps",
          3,
          "fast-lr",
          onImages(0.1),
          "meta-batch-size",
          onImages(4),
          "schedule",
          "cosine");
  static final Map<String, Object> REPTILE =
      Map.of(
          "inner-optimizer",
          onImages("adam"),
          "inner-momentum",
          0.0,
          "fast-lr",
          onImages(0.002),
          "adaptation-steps",
          5,
          "test-adaptation-steps",
          20,
          "train-queries",
          queries(9),
          "meta-batch-size",
          2,
          "optimizer",
          "sgd",
          "meta-lr",
          1.0,
          "schedule",
          "linear");
  static final Map<String, Object> IMAML =
      Map.of("adaptation-steps", 5, "fast-lr", onImages(0.1), "meta-batch-size", onImages(4));
  static final Map<String, Object> PROTONET =
      Map.of(
          "train-ways",
          ways(30),
          "train-queries",
          queries(3),
          "norm",
          "running",
          "meta-batch-size",
          2,
          "schedule",
          "cosine");
  static final Map<String, Object> PRETRAIN =
      Map.of(
          "train-ways",
          ways(32),
          "norm",
          "running",
          "test-adaptation-steps",
          20,
          "test-fast-lr",
          1.0,
          "meta-batch-size",
          2,
          "schedule",
          "cosine");

  private AlgorithmDefaults() {}

  private static Brought onImages(Object value) {
    return Brought.when(DataSets::hasImages, value);
  }

  /** More ways than in testing, where the data is known to have that many classes. */
  private static Brought ways(int ways) {
    return Brought.when(s -> DataSets.isLarge(s) && s.get(DataSets.WAYS) < ways, ways);
  }

  /** More queries than in testing, where each class is known to have that many images. */
  private static Brought queries(int queries) {
    return new Brought(
        String.valueOf(queries), s -> Optional.of(queries).filter(n -> hasRoom(s, n)));
  }

  private static boolean hasRoom(Settings settings, int queries) {
    return DataSets.isLarge(settings)
        && settings.get(DataSets.QUERIES) < queries
        && settings.get(DataSets.SHOTS) + queries <= DRAWINGS_OF_A_CLASS;
  }
}
