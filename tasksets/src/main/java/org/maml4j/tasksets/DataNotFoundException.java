package org.maml4j.tasksets;

import org.maml4j.InputException;

/**
 * A data set is absent and cannot be downloaded. The message says which files to put where. Data
 * that is present but damaged or incomplete gets a plain {@link InputException} instead.
 */
public class DataNotFoundException extends InputException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception from a message that is fit to show to a user. */
  public DataNotFoundException(String message) {
    super(message);
  }
}
