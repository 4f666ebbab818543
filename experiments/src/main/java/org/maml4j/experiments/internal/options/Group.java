package org.maml4j.experiments.internal.options;

/** The headings under which options are listed, in order. */
public enum Group {
  DATA("Data"),
  TASKS("Tasks"),
  MODEL("Model"),
  INNER_LOOP("Algorithm and inner loop"),
  OUTER_LOOP("Outer loop"),
  EVALUATION("Validation and testing"),
  COMPUTING("Computing"),
  PLUGINS("Plugins"),
  RUN("Run folder and log");

  private final String title;

  Group(String title) {
    this.title = title;
  }

  /** Returns the heading. */
  public String title() {
    return title;
  }
}
