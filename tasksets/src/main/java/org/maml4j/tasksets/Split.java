package org.maml4j.tasksets;

/** A part of a data set. No class belongs to two splits. */
public enum Split {
  /** The classes to meta-train on. */
  TRAIN,
  /** The classes to choose settings and checkpoints by. */
  VALIDATION,
  /** The classes to report on. */
  TEST
}
