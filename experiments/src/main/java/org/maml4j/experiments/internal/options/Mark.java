package org.maml4j.experiments.internal.options;

/** Which commands heed an option, where its group and role do not say so. */
public enum Mark {
  /** An evaluation does not depend on it. */
  TRAINING_ONLY,
  /** It chooses or allows an evaluation, but changes no task's score. */
  UNSCORED,
  /** It belongs to the data wherever that is opened, although it is not signed. */
  PORTABLE,
  /** It can replace a run's own in a prediction. */
  PREDICTION,
  /** It can replace a run's own in making features, as the data's options can. */
  EXTRACTION
}
