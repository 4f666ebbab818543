package org.maml4j.tasksets;

/** Which columns of a table say what. */
public final class TableColumns {
  private TableColumns() {}
}
