package org.maml4j;

/**
 * An option, file or request that cannot work. The message names the thing, the cause and the way
 * out; the command line prints it without a stack trace and exits with 2.
 */
public class InputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** Creates the exception from a message that is fit to show to a user. */
  public InputException(String message) {
    super(message);
  }

  /** Creates the exception from a message that is fit to show to a user, and its cause. */
  public InputException(String message, Throwable cause) {
    super(message, cause);
  }
}
