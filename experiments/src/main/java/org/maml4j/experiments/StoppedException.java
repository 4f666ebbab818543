package org.maml4j.experiments;

/**
 * The thread was interrupted, or a listener asked to stop. Training has saved its last step, and
 * the same call resumes it. An interrupted thread stays interrupted.
 */
public final class StoppedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception from a message that says how to resume. */
  public StoppedException(String message) {
    super(message);
  }
}
