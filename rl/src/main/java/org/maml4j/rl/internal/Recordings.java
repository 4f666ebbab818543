package org.maml4j.rl.internal;

import java.util.Arrays;
import org.maml4j.PlainArray;
import org.maml4j.rl.Environment;

/**
 * Episodes as flat arrays, with a row for each step and one episode after another.
 *
 * @param distributions those that the actions were drawn from
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Recordings(
    Environment.Actions space,
    int[] lengths,
    double[] observations,
    double[] distributions,
    double[] actions,
    double[] rewards) {
  /** Returns the steps of all episodes. */
  public int steps() {
    return rewards.length;
  }

  /** Returns some of these values as {@code [step, …]}. */
  public PlainArray rows(double[] values) {
    return PlainArray.of(values, steps(), values.length / steps());
  }

  /** Returns the row at which each step's episode starts. */
  public int[] starts() {
    int[] starts = new int[steps()];
    int first = 0;
    for (int length : lengths) {
      Arrays.fill(starts, first, first + length, first);
      first += length;
    }
    return starts;
  }
}
