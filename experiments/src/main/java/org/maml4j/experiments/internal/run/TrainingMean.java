package org.maml4j.experiments.internal.run;

import java.util.ArrayList;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.resolve.PixelOptions;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.episodes.Body;
import org.maml4j.internal.episodes.Encoder;
import org.maml4j.internal.outer.Hardware;
import org.maml4j.internal.torch.Torch;
import org.maml4j.tasksets.Split;

/** The mean features of the training classes, which SimpleShot and LaplacianShot subtract. */
final class TrainingMean {
  /** The first training tasks are taken until they have this many examples. */
  private static final int EXAMPLES = 2000;

  /** Of which so many give the norms their statistics, if the run has kept none. */
  private static final int CALIBRATION = 200;

  private TrainingMean() {}

  static PlainArray of(Saved saved, Trainer trainer, Listener listener) {
    List<PlainArray> batches = examples(saved, listener);
    RunSpec spec = trainer.spec();
    Body body = (Body) trainer.network();
    Hardware hardware = spec.compute().hardware().get();
    double[] mean = new double[Math.toIntExact(body.features())];
    long count = batches.stream().mapToLong(batch -> batch.shape().head()).sum();
    int callers = Torch.useThreads(spec.compute().plan().intraOpThreads());
    try (Encoder encoder =
        new Encoder(
            body,
            saved.checkpoint().weights(),
            new MethodRequest(spec, body, trainer.input(), List.of()).statistics(),
            hardware.precision(),
            hardware.devices().get(0),
            BatchMethod.engine(spec))) {
      encoder.calibrate(
          () ->
              batches.stream()
                  .reduce((a, b) -> a.shape().head() < CALIBRATION ? a.concat(b) : a)
                  .orElseThrow());
      for (PlainArray batch : batches) {
        double[] features = encoder.features(batch).toDoubles();
        for (int i = 0; i < features.length; i++) {
          mean[i % mean.length] += features[i] / count;
        }
      }
    } finally {
      Torch.useThreads(callers);
    }
    return PlainArray.of(mean, mean.length);
  }

  private static List<PlainArray> examples(Saved saved, Listener listener) {
    Config plain = PixelOptions.unaugmented(saved.spec().config());
    List<PlainArray> batches = new ArrayList<>();
    try (OpenData data = OpenData.of(plain, saved.only(Split.TRAIN), listener)) {
      long count = 0;
      while (count < EXAMPLES) {
        Task task = data.tasks().apply(batches.size());
        batches.add(task.supportX().concat(task.queryX()));
        count += task.supportX().shape().head() + task.queryX().shape().head();
      }
    } catch (InputException e) {
      throw new InputException(
          "This --head subtracts the training classes' mean features, so it needs tasks of that split too. %s"
              .formatted(e.getMessage()),
          e);
    }
    return batches;
  }
}
