package org.maml4j.internal;

/** A private member of DJL that maml4j reads is not as it was in the version it was built for. */
public final class OtherDjlError extends LinkageError {
  private static final long serialVersionUID = 1;

  /** Takes what reflection threw. */
  public OtherDjlError(Exception cause) {
    super(
        "The class path holds another version of DJL than maml4j was built for. Remove your own"
            + " dependencies on ai.djl and ai.djl.pytorch, or match their versions to maml4j's.",
        cause);
  }
}
