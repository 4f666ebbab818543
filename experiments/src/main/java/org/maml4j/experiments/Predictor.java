package org.maml4j.experiments;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.uses.Adapted;
import org.maml4j.experiments.internal.uses.ImageFiles;

/**
 * A run's weights, adapted once to the classes of a support folder. Use it on one thread at a time.
 *
 * <pre>{@code
 * try (Predictor birds = Experiments.adapt(runDir, Path.of("support"))) {
 *   Prediction first = birds.predict(List.of(Path.of("unknown.jpg"))).get(0);
 * }
 * }</pre>
 */
public final class Predictor implements AutoCloseable {
  /** The fewest images that are held in memory at a time. */
  private static final int CHUNK = 32;

  private final Adapted adapted;
  private final List<String> labels;
  private final Listener listener;

  Predictor(Adapted adapted, List<String> labels, Listener listener) {
    this.adapted = adapted;
    this.labels = labels;
    this.listener = listener;
  }

  /** Returns the names of the support folder's classes. */
  public List<String> labels() {
    return labels;
  }

  /**
   * Names images, in order. No bit of an image's answer depends on the other images.
   *
   * @param images files, or folders that stand for all the images in and below them
   * @throws InputException that lists every file that cannot be read
   * @throws DivergedException if the adapted network's outputs are not finite
   */
  public List<Prediction> predict(List<Path> images) {
    List<Path> files = ImageFiles.expand(images, listener::warn);
    List<Prediction> predictions = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    int size = Math.max(CHUNK, adapted.classifier().batch());
    for (int first = 0; first < files.size(); first += size) {
      List<Path> chunk = files.subList(first, Math.min(first + size, files.size()));
      PlainArray pixels;
      try {
        pixels = adapted.preprocessing().read(chunk, adapted.background(), warnings::add);
      } catch (InputException e) {
        problems.add(String.valueOf(e.getMessage()));
        continue;
      }
      if (problems.isEmpty()) {
        adapted
            .logits(pixels)
            .forEach(logits -> predictions.add(name(files.get(predictions.size()), logits)));
        if (files.size() > size) {
          listener.update("Predicting", predictions.size(), files.size());
        }
      }
    }
    // Every chunk would say the same.
    warnings.stream().findFirst().ifPresent(listener::warn);
    if (!problems.isEmpty()) {
      throw new InputException(String.join("\n", problems));
    }
    return List.copyOf(predictions);
  }

  private Prediction name(Path image, double[] logits) {
    int best = 0;
    for (int label = 0; label < logits.length; label++) {
      if (!Double.isFinite(logits[label])) {
        throw new DivergedException(
            "After adaptation, the outputs for %s are not finite. Lower --fast-lr or --adaptation-steps."
                .formatted(image));
      }
      best = logits[label] > logits[best] ? label : best;
    }
    double highest = logits[best];
    double total = Arrays.stream(logits).map(logit -> StrictMath.exp(logit - highest)).sum();
    return new Prediction(image, labels.get(best), 1 / total);
  }

  /** Frees the adapted weights. */
  @Override
  public void close() {
    adapted.close();
  }
}
