package org.maml4j.experiments.internal.setup;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Optional;
import org.maml4j.experiments.internal.options.Brought;
import org.maml4j.experiments.internal.options.Settings;

/** What each algorithm changes of MAML's defaults. They were chosen on validation classes. */
final class AlgorithmDefaults {
  private static final int DRAWINGS_OF_A_CLASS = 20;

  static final Map<String, Object> FOMAML =
      Map.ofEntries(
          entry("adaptation-steps", onImages(3)),
          entry("fast-lr", rate(0.1)),
          entry("meta-lr", rate(0.0005)),
          entry("meta-batch-size", onImages(4)));
  static final Map<String, Object> ANIL =
      Map.ofEntries(entry("adaptation-steps", onImages(5)), entry("meta-batch-size", onImages(8)));
  static final Map<String, Object> META_SGD = Map.of("meta-batch-size", onImages(8));
  static final Map<String, Object> META_CURVATURE = META_SGD;
  static final Map<String, Object> MAML_PLUS_PLUS =
      Map.ofEntries(
          entry("adaptation-steps", 3),
          entry("fast-lr", rate(0.1)),
          entry("meta-batch-size", onImages(4)),
          entry("schedule", "cosine"));
  static final Map<String, Object> REPTILE =
      Map.ofEntries(
          entry("inner-momentum", 0.0),
          entry("fast-lr", rate(0.3)),
          entry("adaptation-steps", 5),
          entry("test-adaptation-steps", 10),
          entry("train-queries", queries(9)),
          entry("meta-batch-size", 2),
          entry("optimizer", "sgd"),
          entry("meta-lr", Brought.when(Optimizers::isSgd, 0.2)),
          entry("schedule", "linear"));
  static final Map<String, Object> IMAML =
      Map.ofEntries(
          entry("adaptation-steps", 4),
          entry("meta-lr", rate(0.0005)),
          entry("fast-lr", rate(0.1)),
          entry("meta-batch-size", onImages(2)));
  static final Map<String, Object> PROTONET =
      Map.ofEntries(
          entry("train-ways", ways(30)),
          entry("train-queries", queries(3)),
          entry("norm", "running"),
          entry("meta-batch-size", 2),
          entry("meta-lr", rate(0.005)),
          entry("schedule", "cosine"));
  static final Map<String, Object> PRETRAIN =
      Map.ofEntries(
          entry("train-ways", ways(32)),
          entry("norm", "running"),
          entry("test-adaptation-steps", 20),
          entry("test-fast-lr", 1.0),
          entry("meta-batch-size", 2),
          entry("meta-lr", rate(0.01)),
          entry("schedule", "cosine"));

  private AlgorithmDefaults() {}

  private static Brought onImages(Object value) {
    return Brought.when(DataSets::hasImages, value);
  }

  /** A rate for the small networks on images. The sinusoid and resnet12 bring lower ones. */
  private static Brought rate(double rate) {
    return Brought.when(
        s -> DataSets.hasImages(s) && !s.get(Networks.MODEL).equals("resnet12"), rate);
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
