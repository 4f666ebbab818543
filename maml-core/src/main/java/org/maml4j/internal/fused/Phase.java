package org.maml4j.internal.fused;

/**
 * Why a pass is made.
 *
 * @param step how many inner steps led to the weights to use
 * @param supportRows in an inductive query pass, the leading examples that give the statistics;
 *     else 0
 */
record Phase(Kind kind, int step, long supportRows) {
  enum Kind {
    /** On the support set; the gradient moves the weights. */
    ADAPT,
    /** On the queries; the gradient becomes {@code v}. */
    QUERY
  }

  boolean isQuery() {
    return kind == Kind.QUERY;
  }
}
