package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDScope;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BorrowedMemoryTest {
  private static final Network TWO = new Product(new double[] {3}, new double[] {5});
  private static final PlainArray ONES = PlainArray.of(new double[] {1, 1}, 1, 2);

  @Test
  void constantsOfALossOutliveAGarbageCollection() throws InterruptedException {
    try (Maml maml = Examples.exact(TWO, Adaptation.of(0));
        Learner learner = maml.clone()) {
      NDArray outputs = learner.forward(ONES);
      NDArray loss;
      try (NDArray factors = outputs.getManager().create(new double[] {2, -4})) {
        loss = outputs.mul(factors).sum().mul(0.5);
      }
      List<ByteBuffer> reused = new ArrayList<>();
      for (int round = 0; round < 3; round++) {
        System.gc();
        Thread.sleep(20);
        for (int i = 0; i < 1000; i++) {
          reused.add(ByteBuffer.allocateDirect(16));
        }
      }

      assertThat(Examples.flat(learner.metaGradient(loss).toPlain())).containsExactly(1, -2);
    }
  }

  @Test
  void aUsersScopeStillClosesWhatWasMadeInIt() {
    try (Maml maml = Examples.exact(TWO, Adaptation.of(0));
        Learner learner = maml.clone()) {
      NDArray outputs = learner.forward(ONES);
      NDArray closed;
      NDArray kept;
      try (NDScope scope = new NDScope()) {
        scope.suppressNotUsedWarning();
        closed = outputs.mul(2);
        kept = outputs.mul(3);
        NDScope.unregister(kept);
      }

      assertThat(closed.isReleased()).isTrue();
      assertThat(kept.toDoubleArray()).containsExactly(9, 15);
    }
  }
}
