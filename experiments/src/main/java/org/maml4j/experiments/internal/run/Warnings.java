package org.maml4j.experiments.internal.run;

import org.maml4j.experiments.Listener;
import org.maml4j.internal.Printable;

/** Prints only warnings: one such as that glyphs stand in for Omniglot must not go unheard. */
public class Warnings implements Listener {
  @Override
  public void warn(String message) {
    Printable.warn(message);
  }
}
