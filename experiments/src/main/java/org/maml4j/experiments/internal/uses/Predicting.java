package org.maml4j.experiments.internal.uses;

import java.nio.file.Path;
import java.util.List;
import org.maml4j.experiments.Listener;
import org.maml4j.formats.internal.pictures.Preprocessing;

/** What a {@code Predictor} does, for one kind of example. */
public sealed interface Predicting extends AutoCloseable permits ImagePredicting, RowPredicting {
  /** Adapts on a support set of the kind that the weights were trained on. */
  static Predicting of(Adapter adapter, Path support, Listener listener) {
    Preprocessing pixels = adapter.saved().spec().data().pixels();
    return pixels == null
        ? new RowPredicting(adapter, support, listener)
        : new ImagePredicting(adapter, pixels, support, listener);
  }

  /** Returns the names of the support set's classes; none in regression. */
  List<String> labels();

  @Override
  void close();
}
