package org.maml4j.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.ndarray.NDArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.InnerSettings;

/** What the methods that make their own batches give the network. */
class TrainingBatchesTest {
  /** Its features are its inputs, which it remembers. */
  private record Witness(List<double[]> batches) implements Network {
    @Override
    public Map<String, PlainArray> init(long seed) {
      return Map.of("w", PlainArray.of(new double[] {1}, 1));
    }

    @Override
    public NDArray body(Parameters parameters, NDArray x, Context context) {
      batches.add(PlainArray.of(x).toDoubles());
      return x.reshape(x.getShape().head(), -1).mul(parameters.get("w"));
    }
  }

  private static List<List<Double>> reptilesPasses(boolean reshuffles) {
    Witness witness = new Witness(new ArrayList<>());
    PlainArray first = PlainArray.of(new double[] {0, 1, 2}, 3, 1);
    PlainArray rest = PlainArray.of(new double[] {3, 4, 5}, 3, 1);
    InnerSettings inner = new InnerSettings(Adaptation.of(0.01), 6, false, 0);
    Bench bench =
        Bench.of(new Reptile(4, reshuffles), witness, inner, Task.of(first, first, rest, rest));
    witness.batches().clear();
    bench.gradient(bench.state(0));
    List<Double> seen = witness.batches().stream().flatMapToDouble(Arrays::stream).boxed().toList();
    assertThat(seen).hasSize(24);
    return IntStream.range(0, 4).mapToObj(pass -> seen.subList(6 * pass, 6 * pass + 6)).toList();
  }

  @Test
  void reptileSeesEachExampleOnceInAPassInOneOrderOrInNewOnes() {
    assertThat(Set.copyOf(reptilesPasses(false))).hasSize(1);
    assertThat(reptilesPasses(true))
        .doesNotHaveDuplicates()
        .allSatisfy(
            pass -> assertThat(pass).containsExactlyInAnyOrder(0.0, 1.0, 2.0, 3.0, 4.0, 5.0));
  }

  private static Bench cosface(Witness witness, int symmetries, long... shape) {
    double[] pixels = IntStream.range(0, 4 * 40).mapToDouble(i -> i % 4 + 1).toArray();
    PlainArray x = PlainArray.of(pixels, shape);
    PlainArray y = PlainArray.of(new long[40], 40);
    return Bench.of(
        new CosFace(List.of(7), 4, 1000, 0, symmetries),
        witness,
        new InnerSettings(Adaptation.of(0), 0, false, 0),
        Task.of(x, y, x, y).withClasses(List.of(7)));
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void cosfaceMakesAClassOfEachSymmetry(int symmetries) {
    // The image [1 2; 3 4], turned anticlockwise three times; then those four, mirrored.
    double[] looks = {
      1, 2, 3, 4, 2, 4, 1, 3, 4, 3, 2, 1, 3, 1, 4, 2, 2, 1, 4, 3, 4, 2, 3, 1, 3, 4, 1, 2, 1, 3, 2, 4
    };
    Witness witness = new Witness(new ArrayList<>());
    Bench bench = cosface(witness, symmetries, 40, 1, 2, 2);
    Map<String, PlainArray> state = new LinkedHashMap<>(bench.algorithm().init(0));
    state.put(
        "training/classifier.weight",
        PlainArray.of(Arrays.copyOf(looks, 4 * symmetries), symmetries, 4));
    assertThat(bench.trainingLoss(state)).isLessThan(1e-9);
    double[] batch = witness.batches().get(witness.batches().size() - 1);
    assertThat(
            IntStream.range(0, 80)
                .mapToObj(i -> List.of(batch[4 * i], batch[4 * i + 1]))
                .distinct())
        .hasSize(symmetries);
  }

  @Test
  void symmetriesNeedSquareImages() {
    Bench bench = cosface(new Witness(new ArrayList<>()), 4, 40, 1, 1, 4);
    assertThatThrownBy(() -> bench.trainingLoss(bench.state(0)))
        .hasMessageContaining("--symmetries needs square images");
  }
}
