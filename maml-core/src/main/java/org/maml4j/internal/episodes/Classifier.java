package org.maml4j.internal.episodes;

import java.util.List;
import org.maml4j.InputException;
import org.maml4j.PlainArray;

/** What an algorithm has made of one support set. Use it on one thread at a time. */
public interface Classifier extends AutoCloseable {
  /**
   * Returns each example's logits: one for each class of the support set. No bit of them depends on
   * the other examples.
   */
  List<double[]> logits(PlainArray examples);

  /** Returns how many examples it takes at a time. Fewer cost as much. */
  int batch();

  /** Returns the classifier as plain numbers, or says why it has no such form. */
  default ClosedForm closedForm() {
    throw new InputException("This algorithm's classifier cannot be written as ONNX.");
  }

  @Override
  void close();
}
