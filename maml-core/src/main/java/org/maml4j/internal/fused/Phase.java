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
    /** An inner step whose activations are then freed. */
    STEP,
    /** An inner step whose activations are kept for its tangent. */
    KEPT_STEP,
    /** A step that was taken before, made again for its tangent. The weights do not move. */
    REPLAY,
    /** On the queries; the gradient becomes {@code v}. */
    QUERY
  }

  boolean isQuery() {
    return kind == Kind.QUERY;
  }

  boolean movesWeights() {
    return kind == Kind.STEP || kind == Kind.KEPT_STEP;
  }

  boolean hasTangent() {
    return kind == Kind.KEPT_STEP || kind == Kind.REPLAY;
  }
}
