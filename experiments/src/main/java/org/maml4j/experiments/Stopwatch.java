package org.maml4j.experiments;

/** The mean of some durations. */
final class Stopwatch {
  private long laps;
  private long nanos;

  void add(long lapNanos) {
    laps++;
    nanos += lapNanos;
  }

  long laps() {
    return laps;
  }

  double meanMillis() {
    return nanos / 1e6 / laps;
  }
}
