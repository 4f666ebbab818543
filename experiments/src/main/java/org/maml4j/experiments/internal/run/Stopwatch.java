package org.maml4j.experiments.internal.run;

/** The mean of some durations. */
public final class Stopwatch {
  private long laps;
  private long nanos;

  void add(long lapNanos) {
    laps++;
    nanos += lapNanos;
  }

  /** Returns how many there were. */
  public long laps() {
    return laps;
  }

  /** Returns their mean; NaN if there were none. */
  public double meanMillis() {
    return nanos / 1e6 / laps;
  }
}
