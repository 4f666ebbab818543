package org.maml4j.tasksets;

import java.util.random.RandomGenerator;

/**
 * Tasks of your own making, for {@link Tasksets#of(String, TaskSource)}.
 *
 * <pre>{@code
 * TaskSource lines = run -> number -> line(run.random(number), run.shots(), run.queries());
 * }</pre>
 */
@FunctionalInterface
public interface TaskSource {

  /** What a split's tasks are wanted like. Runs implement it, and later versions add to it. */
  interface Request {
    /** Returns the split. Keeping the three apart is the source's job. */
    Split split();

    /** Returns the most classes that a task may have. Regression ignores it. */
    int ways();

    /** Returns the examples to adapt on: of each class, if there are classes. */
    int shots();

    /** Returns the examples to be judged on, likewise. */
    int queries();

    /** Returns a new generator for one task. Outside training it does not depend on the seed. */
    RandomGenerator random(long number);
  }

  /** Returns a split's tasks. All have one shape of example, and either labels or real targets. */
  Taskset tasks(Request run);
}
