package org.maml4j.internal.tape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.training.GradientCollector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Losses;
import org.maml4j.Maml;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.simd.KernelEngine;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.ReferenceCount;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.kernels.internal.ScalarKernels;
import org.maml4j.layers.Layers;

class TapeTest {
  private static final Shape IMAGE = new Shape(1, 4, 4);
  private static final Network NETWORK =
      Layers.network(
          IMAGE,
          List.of(
              Layers.conv("conv", 1, 2, 3),
              Layers.batchNorm("norm", 2),
              Layers.relu(),
              Layers.flatten()),
          Layers.dense("head", 32, 3));
  private static final PlainArray X =
      RandomLayers.normal(new Random(0), new Shape(4).addAll(IMAGE), 1);
  private static final PlainArray Y = PlainArray.of(new long[] {0, 1, 2, 0}, 4);
  private static final Adaptation PLAIN = Adaptation.of(0.1);

  private final AutogradEngine engine = new AutogradEngine();

  private static NDArray loss(Learner learner) {
    return Losses.crossEntropy(learner.forward(X), Y);
  }

  private <T> T taped(Adaptation adaptation, Function<Learner, T> work) {
    return Tape.using(
        engine,
        () -> {
          try (Maml maml = Maml.builder(NETWORK, adaptation).precision(DataType.FLOAT64).build();
              Learner learner = maml.clone()) {
            return work.apply(learner);
          }
        });
  }

  private static double[] maml(Learner learner, int steps) {
    while (learner.steps() < steps) {
      learner.adapt(loss(learner));
    }
    return PlainArray.of(learner.metaGradient(loss(learner)).get("conv.weight")).toDoubles();
  }

  @Test
  void eachStepTakesOnePassOfEachKind() {
    taped(PLAIN, learner -> maml(learner, 20));

    assertThat(engine.forwards).hasValue(21);
    assertThat(engine.backwards).hasValue(21);
    assertThat(engine.tangents).hasValue(20);
    assertThat(engine.open).hasValue(0);
  }

  @Test
  void stepsOfTheHeadAloneRunNoBackwardPassOfTheBody() {
    taped(
        PLAIN.only("head.*"),
        learner -> {
          learner.adapt(loss(learner));
          learner.adapt(loss(learner));
          return learner.steps();
        });

    assertThat(engine.backwards).hasValue(0);
  }

  @Test
  void firstOrderStepsKeepNoPass() {
    taped(
        PLAIN.firstOrder(),
        learner -> {
          NDArray used = loss(learner);
          learner.adapt(used);
          learner.adapt(loss(learner));
          assertThat(engine.open).hasValue(0);
          return assertThatThrownBy(() -> learner.metaGradient(used))
              .isInstanceOf(InputException.class)
              .hasMessageContaining("already used this loss");
        });
  }

  @Test
  void theSwitchLeavesAllToAutograd() {
    double[] plain =
        taped(
            PLAIN.autograd().firstOrder().allowUnused().only("*").except("head.bias"),
            learner -> maml(learner, 2));

    assertThat(engine.forwards).hasValue(0);
    double[] taped = taped(PLAIN.firstOrder().except("head.bias"), learner -> maml(learner, 2));
    assertThat(taped).containsExactly(plain, within(1e-12));
  }

  @Test
  void aLossFromBeforeTheLastStepIsRefusedAsByAutograd() {
    taped(
        PLAIN,
        learner -> {
          learner.adapt(loss(learner));
          NDArray stale = loss(learner);
          learner.adapt(stale);
          return assertThatThrownBy(() -> learner.adapt(stale))
              .hasMessageContaining("from before the last step");
        });
  }

  @Test
  void clonesThatAreClosedLeaveNothingBehindThoughTheirParentLives() {
    taped(
        PLAIN,
        parent -> {
          parent.adapt(loss(parent));
          int nodes = Tape.size();
          for (int i = 0; i < 5; i++) {
            try (Learner clone = parent.clone()) {
              maml(clone, 3);
            }
          }
          return assertThat(Tape.size()).isEqualTo(nodes).isPositive();
        });
  }

  @Test
  void clonesOnOtherThreadsDifferentiateThroughTheirParentsSteps() {
    double[] expected = taped(PLAIN.autograd(), learner -> maml(learner, 3));

    List<double[]> gradients =
        taped(
            PLAIN,
            parent -> {
              parent.adapt(loss(parent));
              return Stream.generate(parent::clone).limit(4).toList().stream()
                  .map(
                      clone ->
                          CompletableFuture.supplyAsync(
                              () -> {
                                try (clone) {
                                  return maml(clone, 3);
                                }
                              },
                              work -> new Thread(work).start()))
                  .toList()
                  .stream()
                  .map(CompletableFuture::join)
                  .toList();
            });

    assertThat(gradients)
        .allSatisfy(each -> assertThat(each).containsExactly(expected, within(1e-12)));
  }

  @Test
  void outputsAndGradientsCanBeChangedInPlace() {
    Function<Learner, double[]> work =
        learner -> {
          NDArray loss = Losses.crossEntropy(learner.head(learner.features(X).muli(0.5)), Y);
          learner.adapt(loss, (name, weight, gradient) -> weight.sub(gradient.muli(0.1)));
          return maml(learner, 1);
        };
    Function<Learner, double[]> copying =
        learner -> {
          learner.adapt(Losses.crossEntropy(learner.head(learner.features(X).mul(0.5)), Y));
          return maml(learner, 1);
        };

    assertThat(
            Tape.using(
                new KernelEngine(new ScalarKernels()),
                () -> {
                  try (Maml maml = Maml.of(NETWORK, 0.1);
                      Learner learner = maml.clone()) {
                    return work.apply(learner);
                  }
                }))
        .containsExactly(taped(PLAIN.autograd(), copying), within(1e-5));
  }

  private static NDArray input(Learner learner) {
    NDArray x = learner.tensor(X);
    x.setRequiresGradient(true);
    return x;
  }

  @Test
  void djlsOwnCollectorGetsAutogradsGraph() {
    double length =
        taped(
            PLAIN,
            learner -> {
              try (GradientCollector collector = Engine.getInstance().newGradientCollector()) {
                NDArray x = input(learner);
                collector.backward(Losses.crossEntropy(learner.forward(x), Y));
                return Tensors.scalar(x.getGradient().norm());
              }
            });

    assertThat(length).isPositive();
    assertThat(engine.forwards).hasValue(0);
  }

  @Test
  void aCollectorThatIsOpenedTooLateFailsInsteadOfMissingThePass() {
    taped(
        PLAIN,
        learner -> {
          NDArray loss = Losses.crossEntropy(learner.forward(input(learner)), Y);
          try (GradientCollector collector = Engine.getInstance().newGradientCollector()) {
            return assertThatThrownBy(() -> collector.backward(loss))
                .hasMessageContaining("is not implemented");
          }
        });
  }

  private static double[] onKernelsAndOff(Function<Learner, double[]> work, Adaptation adaptation) {
    List<double[]> both = new ArrayList<>();
    for (Adaptation each : List.of(adaptation, adaptation.autograd())) {
      both.add(
          Tape.using(
              new KernelEngine(new ScalarKernels()),
              () -> {
                try (Maml maml = Maml.builder(NETWORK, each).build();
                    Learner learner = maml.clone()) {
                  return work.apply(learner);
                }
              }));
    }
    assertThat(both.get(0)).containsExactly(both.get(1), within(1e-5));
    return both.get(0);
  }

  @Test
  void aLossWithoutCurvatureIsServed() {
    double[] gradient =
        onKernelsAndOff(
            learner -> {
              learner.adapt(learner.features(X).abs().mean());
              return PlainArray.of(
                      learner.metaGradient(learner.features(X).abs().mean()).get("norm.weight"))
                  .toDoubles();
            },
            PLAIN.allowUnused());

    assertThat(gradient).doesNotContain(0);
  }

  @Test
  void firstOrderClonesLearnFromEachOthersUsedOutputs() {
    double[] weights =
        onKernelsAndOff(
            parent -> {
              try (Learner a = parent.clone();
                  Learner b = parent.clone()) {
                NDArray za = a.forward(X);
                NDArray zb = b.forward(X.rows(3, 2, 1, 0));
                a.adapt(Losses.crossEntropy(za, Y).add(za.sub(zb).square().mean()));
                b.adapt(Losses.crossEntropy(zb, Y).add(za.sub(zb).square().mean()));
                return PlainArray.of(b.parameters().get("conv.weight")).toDoubles();
              }
            },
            PLAIN.firstOrder());

    assertThat(weights).isNotEqualTo(NETWORK.init(42).get("conv.weight").toDoubles());
  }

  @Test
  void aWeightThatWasChangedInPlaceIsRefused() {
    taped(
        PLAIN.except("head.*"),
        learner -> {
          learner.adapt(loss(learner));
          learner.adapt(loss(learner), (name, weight, gradient) -> weight.muli(0.5).sub(gradient));
          return assertThatThrownBy(() -> maml(learner, 2))
              .hasMessageContaining("changed in place");
        });
  }

  @Test
  void passesThatWouldFillTheHeapAreRunAgainToTheSameBits() {
    double[] kept = taped(PLAIN, learner -> maml(learner, 6));
    engine.bytes = Runtime.getRuntime().maxMemory() / 8;

    double[] again =
        taped(
            PLAIN,
            learner -> {
              double[] gradient = maml(learner, 6);
              assertThat(engine.open).hasValueLessThanOrEqualTo(3);
              return gradient;
            });

    assertThat(again).isEqualTo(kept);
  }

  @Test
  void aGradientPenaltyInTheInnerLossHasTheMetaGradientOfFiniteDifferences() {
    DoubleFunction<double[]> lossAndSlope =
        shift ->
            taped(
                PLAIN,
                root -> {
                  NDArray scale = root.parameters().get("conv.weight");
                  Learner learner =
                      root.with(
                          NETWORK, Parameters.of(Map.of("conv.weight", scale.add(shift))), PLAIN);
                  NDArray inner = loss(learner);
                  List<NDArray> gradient = learner.gradient(inner).tensors();
                  learner.adapt(inner.add(Autograd.dot(gradient, gradient).mul(0.1)));
                  NDArray outer = loss(learner);
                  return new double[] {
                    Tensors.scalar(outer),
                    Tensors.scalar(learner.metaGradient(outer).get("conv.weight").sum())
                  };
                });

    double difference = (lossAndSlope.apply(1e-6)[0] - lossAndSlope.apply(-1e-6)[0]) / 2e-6;

    assertThat(lossAndSlope.apply(0)[1]).isCloseTo(difference, within(1e-7));
  }

  @Test
  void aNormalizerOfOnesOwnIsObeyed() {
    Context none = Context.testing().with((layer, step, x, scale, shift, epsilon) -> x.zerosLike());
    double[] logits =
        taped(
            PLAIN,
            learner -> {
              try (Learner own = Learner.of(NETWORK, learner.parameters(), PLAIN, none)) {
                return PlainArray.of(own.forward(X)).toDoubles();
              }
            });

    assertThat(logits).containsOnly(0);
  }

  @Test
  void thisBuildOfLibtorchShowsWhoHoldsATensor() {
    assertThat(ReferenceCount.works()).isTrue();
  }
}
