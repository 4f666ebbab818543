package org.maml4j.internal.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.types.Shape;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.maml4j.Context;

class DropBlockTest {
  private static final Shape BATCH = new Shape(100, 40, 10, 10);

  private static double dropped(DropBlock layer, Context context) {
    byte[] kept = layer.mask(context, BATCH).kept();
    return IntStream.range(0, kept.length).filter(i -> kept[i] == 0).count() / (double) kept.length;
  }

  @Test
  void dropsTheShareThatItsSeedsCover() {
    // A place is covered by the starts that fit, of which each axis has 1, 2, 3, …, 3, 2, 1.
    int[] starts = {1, 2, 3, 3, 3, 3, 3, 3, 2, 1};
    double chance = 0.2 * 100 / (9 * 64);
    double expected =
        IntStream.range(0, 100)
            .mapToDouble(i -> 1 - Math.pow(1 - chance, starts[i / 10] * starts[i % 10]))
            .average()
            .orElseThrow();
    DropBlock layer = new DropBlock("drop", 0.2, 3, 0);
    assertThat(dropped(layer, Context.training(1))).isCloseTo(expected, within(0.005));
    assertThat(layer.mask(Context.training(1), BATCH).share())
        .isCloseTo(1 - dropped(layer, Context.training(1)), within(1e-12));
    assertThat(layer.mask(Context.testing(), BATCH)).isNull();
  }

  @Test
  void theRateRisesWithTheIteration() {
    DropBlock layer = new DropBlock("drop", 0.2, 1, 100);
    assertThat(dropped(layer, Context.training(1).inIteration(24))).isCloseTo(0.05, within(0.003));
    assertThat(dropped(layer, Context.training(1).inIteration(500))).isCloseTo(0.2, within(0.003));
  }
}
