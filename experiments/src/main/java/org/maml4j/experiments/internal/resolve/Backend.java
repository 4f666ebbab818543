package org.maml4j.experiments.internal.resolve;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Other machines, as far as a run's defaults depend on them. */
public interface Backend {
  /** Returns how many tasks were asked to run at once, if that was said. It connects to nothing. */
  OptionalInt slots();

  /** Returns the heap of one executor, in bytes. */
  long executorHeap();

  /** Returns how many tasks share that heap, as far as that can be known beforehand. */
  int executorSlots();

  /** Finds Spark, which is there only if the user's class path brings it. */
  static Optional<Backend> find() {
    try {
      return ServiceLoader.load(Backend.class, Backend.class.getClassLoader()).findFirst();
    } catch (ServiceConfigurationError | NoClassDefFoundError withoutSpark) {
      return Optional.empty();
    }
  }
}
