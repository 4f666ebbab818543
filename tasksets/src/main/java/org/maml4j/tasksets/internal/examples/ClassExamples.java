package org.maml4j.tasksets.internal.examples;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;
import org.maml4j.tasksets.Split;

/**
 * Examples by class, of any kind, from which a task's inputs are put together. Any thread may use
 * it.
 */
public interface ClassExamples {
  /**
   * A class.
   *
   * @param size its number of examples
   * @param parent such as a character's alphabet
   */
  record Entry(String name, int size, @Nullable String parent) {}

  /** Some examples of one class, by their numbers in it, and how the class {@link #look}s. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Pick(int exampleClass, int look, int[] examples) {}

  /** Returns all classes of all splits, by index. */
  List<Entry> classes();

  /** Returns the shape of one example. */
  Shape shape();

  /** Returns a hash of the examples, their classes' names and any splits that the data names. */
  String fingerprint();

  /** Returns what messages call the examples, such as "images". */
  String noun();

  /** Returns the bytes that one example takes in a task. */
  long bytes();

  /**
   * Returns a hash of each of a class's examples, which does not depend on how they are prepared.
   */
  LongStream hashes(int exampleClass);

  /** Draws how a class looks in one task, such as its quarter turn. */
  default int look(UniformRandomProvider random) {
    return 0;
  }

  /** Tells whether a user could add examples. */
  default boolean canGrow() {
    return true;
  }

  /** Returns {@code [example, …]}, pick after pick. Training may vary them by the generator. */
  PlainArray inputs(List<Pick> picks, Split split, UniformRandomProvider random);
}
