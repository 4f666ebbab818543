package org.maml4j;

/** A loss or gradient stopped being finite. The weights are still those of the step before. */
public final class DivergedException extends ArithmeticException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception from a message that names the iteration and a remedy. */
  public DivergedException(String message) {
    super(message);
  }
}
