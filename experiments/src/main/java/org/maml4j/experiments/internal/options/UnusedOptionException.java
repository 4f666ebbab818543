package org.maml4j.experiments.internal.options;

import org.maml4j.InputException;

/** An option was given that would have no effect beside the others. */
public final class UnusedOptionException extends InputException {
  private static final long serialVersionUID = 1L;

  private final String option;

  /** Takes the option's name, and the rest of the sentence. */
  public UnusedOptionException(String option, String why) {
    super("--%s would have no effect%s".formatted(option, why));
    this.option = option;
  }

  /** Returns the option's name. */
  public String option() {
    return option;
  }
}
