package org.maml4j.internal.blocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.maml4j.Examples.flat;
import static org.maml4j.Losses.crossEntropy;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.Adaptation;
import org.maml4j.Examples;
import org.maml4j.Learner;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;

class BlockGradientTest {
  private static final Adaptation ADAPTATION = Adaptation.of(0.3);
  private static final Task TASK = Sample.task(1);

  @ParameterizedTest
  @EnumSource
  void finiteDifferencesAgreeWithSecondOrderAndNotWithFirst(Sample sample) {
    Network network = sample.network();
    Map<String, PlainArray> exact = gradient(Examples.exact(network, ADAPTATION));
    Map<String, PlainArray> rough = gradient(Examples.exact(network, ADAPTATION.firstOrder()));
    SplittableRandom random = new SplittableRandom(2);
    Map<String, PlainArray> direction = new LinkedHashMap<>();
    exact.forEach((name, value) -> direction.put(name, Sample.uniform(value.shape(), random)));

    double h = 1e-6;
    double slope = (lossAt(network, direction, h) - lossAt(network, direction, -h)) / (2 * h);

    assertThat(dot(exact, direction)).isCloseTo(slope, within(1e-7 * (1 + Math.abs(slope))));
    assertThat(dot(rough, direction)).isNotCloseTo(slope, within(1e-4));
  }

  // In a custom block, an LSTM runs as libtorch's fused kernel.
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anLstmHasSecondOrderAndAdaptsInTestingInSinglePrecision(boolean custom) {
    Network plain = Sample.LSTM_LAYERS.network();
    Network network =
        custom ? Network.of(Sample.classifier(new Custom(Sample.lstm(0))), Sample.INPUT) : plain;
    try (Maml exact = Examples.exact(plain, ADAPTATION);
        Maml single = Maml.builder(network, ADAPTATION).precision(DataType.FLOAT32).build()) {
      Map<String, PlainArray> weights = new LinkedHashMap<>();
      List<PlainArray> values = List.copyOf(exact.weights().values());
      single.weights().keySet().forEach(name -> weights.put(name, values.get(weights.size())));
      single.load(weights);

      assertThat(flat(Examples.metaGradient(single, TASK, 2)))
          .containsExactly(flat(Examples.metaGradient(exact, TASK, 2)), within(1e-5));
      try (Learner tested = single.cloneForTesting();
          Learner expected = exact.cloneForTesting()) {
        assertThat((double) queryLoss(tested).getFloat())
            .isCloseTo(queryLoss(expected).getDouble(), within(1e-5));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DROPOUT", "RESIDUAL", "LSTM_DROPOUT", "CUSTOM_BOTH"})
  void threadsGiveTheSameBits(Sample sample) throws Exception {
    Network network = sample.network();
    Callable<Map<String, PlainArray>> work = () -> gradient(Examples.exact(network, ADAPTATION));
    Map<String, PlainArray> alone = work.call();
    ExecutorService pool = Executors.newFixedThreadPool(4);
    try {
      for (Future<Map<String, PlainArray>> result :
          pool.invokeAll(IntStream.range(0, 8).mapToObj(i -> work).toList())) {
        assertThat(result.get()).isEqualTo(alone);
      }
    } finally {
      pool.shutdown();
    }
  }

  private static NDArray queryLoss(Learner learner) {
    Examples.adapt(learner, TASK);
    Examples.adapt(learner, TASK);
    return crossEntropy(learner.forward(TASK.queryX()), TASK.queryY());
  }

  private static Map<String, PlainArray> gradient(Maml maml) {
    try (maml) {
      return Examples.metaGradient(maml, TASK, 2);
    }
  }

  // The first learner of each new meta-model has the same dropout masks.
  private static double lossAt(Network network, Map<String, PlainArray> direction, double h) {
    try (Maml maml = Examples.exact(network, ADAPTATION)) {
      Map<String, PlainArray> weights = new LinkedHashMap<>(maml.weights());
      direction.forEach(
          (name, along) -> {
            double[] start = weights.get(name).toDoubles();
            double[] step = along.toDoubles();
            Arrays.setAll(start, i -> start[i] + h * step[i]);
            weights.put(name, PlainArray.of(start, along.shape().getShape()));
          });
      maml.load(weights);
      try (Learner learner = maml.clone()) {
        return queryLoss(learner).getDouble();
      }
    }
  }

  private static double dot(Map<String, PlainArray> left, Map<String, PlainArray> right) {
    double[] a = flat(left);
    double[] b = flat(right);
    return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
  }
}
