package org.maml4j.tasksets.internal.sampling;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.maml4j.InputException;
import org.maml4j.Task;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.internal.images.Gallery;
import org.maml4j.tasksets.internal.images.Inventory;
import org.maml4j.tasksets.internal.images.Loading;

/** Open data, ready to have tasks drawn from it. */
public interface DataSet {
  /** Returns the name, the fingerprint and the shapes. */
  Description description();

  /** Returns a split's tasks, or says why it cannot give those that were asked for. */
  Taskset tasks(Split split);

  /** Hands out the images one by one. */
  default Gallery gallery() {
    throw new InputException(description().name() + " has no images. Choose another data set.");
  }

  /** Lists the classes, of which regression has none. */
  default Inventory inventory() {
    Description data = description();
    return new Inventory(data.name(), data.fingerprint(), data.inputShape(), List.of(), List.of());
  }

  /**
   * What a network and a run's record need to know of the data.
   *
   * @param encoding JSON that says how raw examples become inputs, as fitted on the training split;
   *     empty if nothing was fitted
   */
  record Description(
      String name,
      String fingerprint,
      Shape inputShape,
      int outputs,
      List<String> classNames,
      Units units,
      String encoding) {

    /** Describes data whose inputs and targets are as they were given. */
    public Description(
        String name, String fingerprint, Shape inputShape, int outputs, List<String> classNames) {
      this(name, fingerprint, inputShape, outputs, classNames, Units.PLAIN, "");
    }
  }

  /** A task's real target t stands for {@code offset + scale × t} in the data's own units. */
  record Units(double offset, double scale) {
    /** Of targets that are not scaled. */
    public static final Units PLAIN = new Units(0, 1);
  }

  /** Turns random numbers into tasks of one split. It holds no state. */
  interface Sampler {
    /** Draws one task, which depends only on the generator's state. */
    Task draw(UniformRandomProvider random);

    /** Returns the indices of the split's classes; none for regression. */
    List<Integer> classes();
  }

  /** A data set that is not yet open. */
  @FunctionalInterface
  interface Opener {
    /** Finds or makes the data, and checks that it can give such tasks. */
    DataSet open(Loading loading, Sampling sampling);
  }
}
