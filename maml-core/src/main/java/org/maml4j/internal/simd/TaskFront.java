package org.maml4j.internal.simd;

import org.maml4j.kernels.internal.Workspace.Scope;

/**
 * The leading layers of one task, whose weights are never formed for it. Its methods follow the
 * inner loop: steps, the queries' gradient, and then the corrections from the last step back.
 */
interface TaskFront {
  /** Returns how many layers these are. */
  int layers();

  TaskInputs support();

  /** Returns the queries, after the support set if that gives them their statistics. */
  TaskInputs queries();

  /** Returns the next layer's input after some steps. */
  float[] output(Scope scope, boolean ofQueries, int step);

  /** Takes an inner step, given the gradient of the support set's output. */
  void descend(float[] dy);

  /** Starts the meta-gradient, given the gradient of the queries' output. */
  void seed(float[] dy);

  /** Returns the tangent of the support set's output along the meta-gradient so far. */
  float[] tangent(Scope scope);

  /** Takes the meta-gradient back through a step, given the tangent of that step's {@code dy}. */
  void correct(float[] tdy);

  /** Completes the meta-gradient. */
  void finish();
}
