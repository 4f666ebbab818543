package org.maml4j.experiments.analysis;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.internal.analysis.Comparison;
import org.maml4j.experiments.internal.analysis.Csv;
import org.maml4j.experiments.internal.analysis.DataSummary;
import org.maml4j.experiments.internal.analysis.Ranking;
import org.maml4j.experiments.internal.analysis.ResultTable;
import org.maml4j.experiments.internal.analysis.RunTable;
import org.maml4j.experiments.internal.analysis.Sweep;
import org.maml4j.experiments.internal.analysis.TableFormats;
import org.maml4j.experiments.internal.figures.Report;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.sampling.DataSet;

/**
 * The commands that look at several runs or at a data set, as calls. Each throws {@link
 * org.maml4j.InputException} for a request that cannot work. Runs are ranked by validation, and
 * never by test.
 *
 * <pre>{@code
 * Map<String, List<?>> grid = Map.of("fast-lr", List.of(0.1, 0.5), "seed", List.of(1, 2, 3));
 * System.out.println(Analysis.sweep(Config.defaults().with("iterations", 500), grid, listener));
 * }</pre>
 */
public final class Analysis {
  private Analysis() {}

  /**
   * Lists a data set's classes or groups, examples and splits, and warns of identical images in
   * different splits. The data is found, and if need be downloaded and decoded, as for training.
   */
  public static Findings data(Config config, Listener listener) {
    RunSpec.Data data = RunSpec.of(config).data();
    data.requireExamples();
    DataSet open = data.source().get().progress(listener).unsampled();
    return new Findings(DataSummary.of(open, data.spec(), listener::warn));
  }

  /** Lists the runs in a folder: the options that differ, their state and their results. */
  public static Findings runs(Path runsDir) {
    return new Findings(RunTable.of(runsDir));
  }

  /**
   * Groups runs by all but the seed, and gives each group's difference from the first. Its interval
   * is over seeds, or between two single runs over tasks.
   *
   * @param split validation or test
   * @param overrides for evaluating single runs, such as {@code data-dir} if the data has moved
   */
  public static Findings compare(
      List<Path> runDirs, Split split, Config overrides, Listener listener) {
    return new Findings(new Comparison(split, overrides, listener).of(runDirs));
  }

  /**
   * Checks every combination of the grid's values on top of a config, then trains or resumes each.
   * A run that diverges is marked, and the rest go on.
   *
   * @param grid values by option name; an empty list as a value leaves the option unset
   */
  public static Findings sweep(
      Config base, Map<String, ? extends List<?>> grid, Listener listener) {
    return new Findings(Sweep.plan(base, grid, listener).train(listener).summary());
  }

  /** Sweeps, and also writes the table as CSV. */
  public static Findings sweep(
      Config base, Map<String, ? extends List<?>> grid, Path csv, Listener listener) {
    Csv.requireWritable(csv);
    Ranking ranking = Sweep.plan(base, grid, listener).train(listener);
    ranking.writeCsv(csv);
    return new Findings(ranking.summary());
  }

  /**
   * Sweeps a config that has a {@code grid}, {@code methods} with options of their own, or both.
   *
   * @param overrides options that replace the file's, in every method
   */
  public static Findings sweep(Path file, Config overrides, Listener listener) {
    return new Findings(
        Sweep.plan(Sweep.read(file).overriddenBy(overrides), listener).train(listener).summary());
  }

  /**
   * Makes a paper's table of the runs' test results: methods in rows, and settings in columns.
   *
   * @param format {@code markdown}, {@code latex} or {@code csv}
   */
  public static Findings table(List<Path> runDirs, String format) {
    return new Findings(TableFormats.of(ResultTable.of(runDirs), format));
  }

  /**
   * Writes one HTML page that needs no network: results, learning curves, scores by inner step,
   * calibration, confusions, a sample task and the config.
   *
   * @param overrides for adapting the weights, such as {@code test-adaptation-steps}
   */
  public static void report(List<Path> runDirs, Path out, Config overrides, Listener listener) {
    Report.write(runDirs, out, overrides, listener);
  }
}
