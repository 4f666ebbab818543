package org.maml4j.experiments.internal.uses;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Prediction;
import org.maml4j.experiments.internal.options.Extension;
import org.maml4j.formats.internal.pictures.Background;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.internal.episodes.ClosedForm;

/** Names images, after adapting on a folder of class folders. */
public final class ImagePredicting implements Predicting {
  /** The fewest images that are held in memory at a time. */
  private static final int CHUNK = 32;

  private final Preprocessing preprocessing;
  private final Background trained;
  private final List<String> labels;
  private final Listener listener;
  private final Adapted adapted;

  ImagePredicting(Adapter adapter, Preprocessing preprocessing, Path support, Listener listener) {
    SupportFolder folder = SupportFolder.read(support, listener::warn);
    adapter.requireWays(support, folder.labels().size());
    this.preprocessing = preprocessing;
    this.trained = adapter.saved().checkpoint().origin().classes().background();
    this.labels = folder.labels();
    this.listener = listener;
    this.adapted =
        adapter.adapt(
            preprocessing.read(folder.images(), trained, listener::warn), folder.targets());
  }

  @Override
  public List<String> labels() {
    return labels;
  }

  /** Names the images in some files and folders, in order. */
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
        pixels = preprocessing.read(chunk, trained, warnings::add);
      } catch (InputException e) {
        problems.add(String.valueOf(e.getMessage()));
        continue;
      }
      if (problems.isEmpty()) {
        adapted
            .outputs(pixels)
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

  /** Writes the adapted classifier as an ONNX model. */
  public void export(Path file) {
    Extension.require("export", file, "onnx");
    ClosedForm form = Adapted.using(adapted.threads(), adapted.classifier()::closedForm);
    OnnxClassifier.write(file, form, preprocessing, labels);
  }

  private Prediction name(Path image, double[] outputs) {
    double[] logits = Adapted.finite(outputs, image::toString);
    return new Prediction(
        image, labels.get(Adapted.likeliest(logits)), Adapted.probability(logits));
  }

  @Override
  public void close() {
    adapted.close();
  }
}
