package org.maml4j.internal;

import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.core.source64.SplitMix64;

/**
 * Random numbers as pure functions of a seed, a purpose and a position, so that no generator is
 * shared, stored or restored. Changing anything here changes every run's tasks and weights.
 */
public final class Seeds {
  private Seeds() {}

  /** Returns a generator that depends on the arguments alone. */
  public static UniformRandomProvider generator(long seed, String purpose, long... position) {
    long key = mix(0, seed);
    for (int i = 0; i < purpose.length(); i++) {
      key = mix(key, purpose.charAt(i));
    }
    for (long index : position) {
      key = mix(key, index);
    }
    return new SplitMix64(key);
  }

  /** Returns the key of a learner's pass, which has this many before it at the same step. */
  public static long ofPass(long key, int step, int pass) {
    return generator(key, "pass", step, pass).nextLong();
  }

  private static long mix(long key, long value) {
    return new SplitMix64(key ^ value).nextLong();
  }
}
