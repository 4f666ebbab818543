package org.maml4j.tasksets;

/** How tasks differ from N ways of K shots each. */
public final class Uneven {
  /** In nothing. */
  public static final Uneven NONE = new Uneven();

  private Uneven() {}
}
