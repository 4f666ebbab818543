package org.maml4j.experiments.analysis;

import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.internal.analysis.Summary;
import org.maml4j.internal.Printable;

/** What an analysis found: a table to print, and the same as data. */
public final class Findings {
  private final Summary summary;

  Findings(Summary summary) {
    this.summary = summary;
  }

  /** Returns what the command prints with {@code --json}, as maps, lists, text and numbers. */
  public Map<String, @Nullable Object> toMap() {
    return Collections.unmodifiableMap(summary.json());
  }

  /** Returns what the command prints. */
  @Override
  public String toString() {
    return summary.lines().stream()
        .map(Printable::name)
        .collect(Collectors.joining(System.lineSeparator()));
  }
}
