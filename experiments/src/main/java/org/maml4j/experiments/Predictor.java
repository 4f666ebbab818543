package org.maml4j.experiments;

import java.nio.file.Path;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.uses.ImagePredicting;
import org.maml4j.experiments.internal.uses.Predicting;
import org.maml4j.experiments.internal.uses.RowPredicting;

/**
 * A run's weights, adapted to a support set: a folder of images, or a file of rows. Use it on one
 * thread at a time.
 *
 * <pre>{@code
 * try (Predictor birds = Experiments.adapt(runDir, Path.of("support"))) {
 *   Prediction first = birds.predict(List.of(Path.of("unknown.jpg"))).get(0);
 * }
 * }</pre>
 */
public final class Predictor implements AutoCloseable {
  private final Predicting adapted;

  Predictor(Predicting adapted) {
    this.adapted = adapted;
  }

  /** Returns the names of the support set's classes; none in regression. */
  public List<String> labels() {
    return adapted.labels();
  }

  /** Tells whether {@link #predict} serves this run. Otherwise {@link #predictRows} does. */
  public boolean takesImages() {
    return adapted instanceof ImagePredicting;
  }

  /**
   * Names images, in order. No bit of an image's answer depends on the other images.
   *
   * @param images files, or folders that stand for all the images in and below them
   * @throws InputException that lists every file that cannot be read
   * @throws org.maml4j.DivergedException if the adapted network's outputs are not finite
   */
  public List<Prediction> predict(List<Path> images) {
    if (adapted instanceof ImagePredicting pictures) {
      return pictures.predict(images);
    }
    throw new InputException("This run was not trained on images. Call predictRows.");
  }

  /**
   * Gives every row of some files a class or real values, in order. No bit of a row's answer
   * depends on the other queries. In a regression with groups, it follows from its own group's
   * support rows.
   *
   * @param files tables, vectors or arrays, as the run was trained on; they need no answers
   * @throws InputException that names a row that cannot be read
   * @throws org.maml4j.DivergedException if the adapted network's outputs are not finite
   */
  public List<RowPrediction> predictRows(List<Path> files) {
    if (adapted instanceof RowPredicting rows) {
      return rows.predict(files);
    }
    throw new InputException("This run was trained on images. Call predict.");
  }

  /**
   * Writes the adapted classifier as an ONNX model, with its class names and its preparation of
   * pixels. That needs a network of built-in layers.
   */
  public void export(Path onnx) {
    if (!(adapted instanceof ImagePredicting pictures)) {
      throw new InputException(
          "Only a classifier of images can be written as ONNX, and this run was trained on rows.");
    }
    pictures.export(onnx);
  }

  /** Frees the adapted weights. */
  @Override
  public void close() {
    adapted.close();
  }
}
