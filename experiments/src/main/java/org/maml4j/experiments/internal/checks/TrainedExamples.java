package org.maml4j.experiments.internal.checks;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.maml4j.experiments.internal.store.TrainedClasses;

/** The examples that some weights are known to have been trained on, by their hashes. */
final class TrainedExamples {
  /** Two rows can be equal by chance, as where all columns are categories. */
  private static final int LEAST_ROWS_OF_A_COPY = 4;

  /** Owns the rows that several trained classes have, which say nothing about any of them. */
  private static final Owner SEVERAL = new Owner("", 0, 0);

  private final Map<Long, Owner> owners = new HashMap<>();
  private final boolean images;

  /** A trained class, of whose examples all with a hash up to a limit are known. */
  private record Owner(String name, int known, long limit) {}

  /** What a class has of the trained examples, and a trained class that has some of those. */
  record Shared(int examples, String owner, boolean isCopy) {}

  TrainedExamples(TrainedClasses trained, boolean images) {
    this.images = images;
    for (TrainedClasses.Source source : trained.sources()) {
      for (int i = 0; i < source.images().size(); i++) {
        add(source.classes().get(i), source.recorded(i), source.recordedUpTo(i));
      }
    }
  }

  /** Adds all examples of a trained class, of which a checkpoint may have only a sample. */
  void add(String name, long[] hashes) {
    add(name, hashes, Long.MAX_VALUE);
  }

  private void add(String name, long[] hashes, long limit) {
    Owner owner = new Owner(name, hashes.length, limit);
    for (long hash : hashes) {
      owners.merge(hash, owner, (old, now) -> images || old.name().equals(name) ? now : SEVERAL);
    }
  }

  /** Compares a class's examples. It is a copy if most of it, or of a trained class, is shared. */
  Optional<Shared> in(long[] hashes) {
    Map<Owner, Integer> counts = new LinkedHashMap<>();
    int total = 0;
    for (long hash : hashes) {
      Owner owner = owners.get(hash);
      if (owner != null && !owner.equals(SEVERAL)) {
        counts.merge(owner, 1, Integer::sum);
        total++;
      }
    }
    if (counts.isEmpty()) {
      return Optional.empty();
    }
    Map.Entry<Owner, Integer> most =
        Collections.max(counts.entrySet(), Map.Entry.comparingByValue());
    Owner owner = most.getKey();
    long comparable = LongStream.of(hashes).filter(hash -> hash <= owner.limit()).count();
    int shared = most.getValue();
    boolean isCopy =
        images
            ? 2 * total > hashes.length
                || (shared > 1 && 2L * shared > Math.min(owner.known(), comparable))
            : shared >= LEAST_ROWS_OF_A_COPY && 2L * shared > Math.min(owner.known(), comparable);
    return Optional.of(new Shared(total, owner.name(), isCopy));
  }
}
