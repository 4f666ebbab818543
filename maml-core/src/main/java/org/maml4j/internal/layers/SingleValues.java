package org.maml4j.internal.layers;

import ai.djl.ndarray.types.Shape;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.maml4j.InputException;
import org.maml4j.internal.Printable;

/**
 * Notices a norm that takes its statistics from one value for each channel. That value is its own
 * mean, so nothing of it is left. As a normalizer, this uses the batch's own statistics.
 */
public final class SingleValues implements NormRule {
  /** Refuses, as PyTorch does. */
  public static final SingleValues REFUSED =
      new SingleValues(
          fault -> {
            throw new InputException(
                fault
                    + " Give two or more examples, or normalise a single query by a support set of"
                    + " two or more, with forward(queryX, supportX).");
          });

  /** Leaves it to another pass to tell. */
  public static final SingleValues IGNORED = new SingleValues(fault -> {});

  private final Consumer<String> complaint;

  private SingleValues(Consumer<String> complaint) {
    this.complaint = complaint;
  }

  /** Warns once and goes on, so that a stored run of such tasks still resumes and evaluates. */
  public static SingleValues warning() {
    AtomicBoolean told = new AtomicBoolean();
    return new SingleValues(
        fault -> {
          if (!told.getAndSet(true)) {
            Printable.warn(
                fault
                    + " Give each pass two or more examples: more shots or queries, a larger batch,"
                    + " or --norm inductive for a single query.");
          }
        });
  }

  /** Checks the values {@code [example, channel, …]} whose statistics a layer uses. */
  public void check(String layer, Shape values) {
    if (values.dimension() > 1 && values.head() * values.slice(2).size() == 1) {
      complaint.accept(
          "The norm %s takes its statistics from a single example with one value for each channel, which erases that example."
              .formatted(layer));
    }
  }

  /** Checks a batch of this many examples, without running the network. */
  public void check(Sequence network, long examples) {
    if (examples == 1) {
      Shape shape = network.input();
      for (Operation layer : network.stages()) {
        if (layer instanceof Norm) {
          check(layer.name(), new Shape(1).addAll(shape));
        }
        shape = layer.output(shape);
      }
    }
  }

  @Override
  public NormSource source(String layer, int step, Shape values) {
    check(layer, values);
    return NormSource.BATCH;
  }
}
