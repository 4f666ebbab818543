package org.maml4j.spark.internal;

import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.StoppedException;
import org.maml4j.experiments.internal.cluster.Replica;
import org.maml4j.experiments.internal.run.ReplicaSpec;

/**
 * The replica that an executor keeps between tasks. Another spec replaces it, and it is closed when
 * its last task ends.
 */
final class ReplicaCache {
  private static @Nullable ReplicaCache current;

  private final byte[] spec;
  private final Replica replica;

  /** The tasks that use it, and one more while it is the current one. */
  private int holders = 1;

  private ReplicaCache(byte[] spec) {
    this.spec = spec;
    this.replica = Replica.of(Wire.parse(spec, ReplicaSpec.class));
  }

  /** Answers with the spec's replica, or refuses in this executor's name. */
  static byte[] answer(Broadcast<byte[]> spec, Function<Replica, byte[]> work) {
    return answer(
        () -> {
          ReplicaCache resident = acquire(spec.value());
          try {
            return work.apply(resident.replica);
          } finally {
            release(resident);
          }
        });
  }

  /** Answers, or refuses in this executor's name. */
  static byte[] answer(Supplier<byte[]> work) {
    return Wire.orRefusal(
        () -> {
          try {
            return work.get();
          } catch (InputException e) {
            throw new InputException(here() + e.getMessage(), e);
          } catch (StoppedException e) {
            throw e;
          } catch (UncheckedIOException e) {
            throw new Wire.Failure(here() + e.getMessage());
          } catch (RuntimeException e) {
            throw new Wire.Failure(
                here()
                    + e
                    + Stream.of(e.getStackTrace()).findFirst().map(at -> ", at " + at).orElse(""));
          }
        });
  }

  private static String here() {
    SparkEnv env = SparkEnv.get();
    return "On executor %s, host %s: "
        .formatted(env.executorId(), env.blockManager().blockManagerId().host());
  }

  private static synchronized ReplicaCache acquire(byte[] spec) {
    if (current != null && !Arrays.equals(current.spec, spec)) {
      release(current);
      current = null;
    }
    if (current == null) {
      current = new ReplicaCache(spec);
    }
    current.holders++;
    return current;
  }

  private static synchronized void release(ReplicaCache resident) {
    if (--resident.holders == 0) {
      resident.replica.close();
    }
  }
}
