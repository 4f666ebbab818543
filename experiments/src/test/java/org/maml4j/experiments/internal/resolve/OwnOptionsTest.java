package org.maml4j.experiments.internal.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.maml4j.experiments.Config;

class OwnOptionsTest {
  @Test
  void aRunFromBeforeAFlagHasItsUsualValueAndSoGroupsWithLaterSeeds() {
    Map<String, Object> today =
        Config.of(Map.of("model", "cnn4", "algorithm", "reptile")).resolved().toMap();
    Map<String, Object> earlier = new HashMap<>(today);
    assertThat(earlier.keySet().removeAll(List.of("widening", "reshuffle", "carry-state")))
        .isTrue();
    assertThat(OwnOptions.completed(earlier)).isEqualTo(today);
  }
}
