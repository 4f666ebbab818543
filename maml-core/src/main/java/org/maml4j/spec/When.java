package org.maml4j.spec;

/** The runs in which a spec's {@link Spec#prefer preferred} value replaces an option's default. */
public enum When {
  /** All. */
  ALWAYS,
  /** Those on {@link Trait#IMAGES}. */
  ON_IMAGES,
  /** Those on images, with a network that does not need its {@link Trait#OWN_RATES}. */
  USUAL_RATES,
  /** Those whose tasks have fewer ways than the value, on data {@link Trait#LARGE} enough. */
  MORE_WAYS,
  /** Those whose tasks have fewer queries than the value, on data {@link Trait#LARGE} enough. */
  MORE_QUERIES,
  /** Those whose outer optimizer is SGD. */
  WITH_SGD
}
