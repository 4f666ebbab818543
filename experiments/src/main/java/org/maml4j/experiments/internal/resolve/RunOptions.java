package org.maml4j.experiments.internal.resolve;

import java.util.List;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;

/** The options that say where a run is kept. */
public final class RunOptions {
  /** The folder of run folders. */
  public static final Option<String> RUNS_DIR =
      Option.of("runs-dir", Kind.path("DIR"), "Holds one folder for each signature.")
          .orElse("runs")
          .in(Group.RUN, Role.ENVIRONMENT);

  private static final Option<String> TAG =
      Option.of("tag", Kind.text("NAME"), "A name that keeps otherwise equal runs apart.")
          .in(Group.RUN, Role.SIGNATURE);

  /** Whether to put earlier work aside. It is never stored with a run. */
  public static final Option<Boolean> FRESH =
      Option.of("fresh", Kind.flag(), "Starts again, and moves what the run's folder holds aside.")
          .in(Group.RUN, Role.ENVIRONMENT);

  static final List<Option<?>> OPTIONS = List.of(RUNS_DIR, TAG, FRESH);

  private RunOptions() {}
}
