package org.maml4j.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.cluster.PartialSum;
import org.maml4j.internal.batches.Outcome;

class WireTest {
  @Property(tries = 50, seed = "1")
  void messagesKeepEveryBitAndTheOrder(
      @ForAll float[] floats, @ForAll long[] labels, @ForAll double loss) {
    PlainArray vector = PlainArray.of(floats, floats.length, 1);
    Outcome outcome = new Outcome(loss, vector, PlainArray.of(labels, labels.length));
    PartialSum share = new PartialSum(vector, List.of(outcome, outcome), labels.length);
    List<List<Outcome>> tasks = List.of(List.of(outcome), share.outcomes());
    Map<String, PlainArray> state = new LinkedHashMap<>();
    state.put("rate/z", PlainArray.of(new double[] {loss}));
    state.put("a", vector);

    assertThat(Wire.share(Wire.ofShare(share))).isEqualTo(share);
    assertThat(Wire.outcomes(Wire.ofOutcomes(tasks))).isEqualTo(tasks);
    assertThat(Wire.state(Wire.ofState(state))).containsExactlyEntriesOf(state);
  }

  @Test
  void aRefusalIsThrownWhereItIsReadEvenAfterAMerge() {
    byte[] refusal =
        Wire.orRefusal(
            () -> {
              throw new InputException("No données here.");
            });
    byte[] merged = Wire.orRefusal(() -> Wire.ofShare(Wire.share(refusal)));

    assertThatThrownBy(() -> Wire.share(merged))
        .isInstanceOf(InputException.class)
        .hasMessage("No données here.");
  }
}
