package org.maml4j.internal.tape;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.Learner;
import org.maml4j.Losses;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.internal.layers.BatchNorm;
import org.maml4j.internal.layers.NormRule;
import org.maml4j.internal.layers.NormSource;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.optim.Adam;
import org.maml4j.optim.Optimizer;
import org.maml4j.optim.Sgd;

/** What a researcher might write on {@link Learner}. The seed alone decides it. */
final class RandomProgram {
  private final boolean taped;
  private final Random random;
  private final Network network;
  private final Shape input;
  private final Adaptation adaptation;
  private final List<double[]> results = new ArrayList<>();
  private final Deque<Learner> open = new ArrayDeque<>();
  private final NDManager manager = Torch.newManager(Device.cpu());
  private final Map<String, PlainArray> observed = new TreeMap<>();
  private Parameters start;
  private Context context;
  private Learner learner;
  private NDArray outer;
  private NDArray earlier;

  private RandomProgram(long seed, boolean taped) {
    this.taped = taped;
    random = new Random(seed);
    Network drawn = RandomLayers.draw(random);
    input = ((Sequence) drawn).input();
    List<String> names = List.copyOf(drawn.init(0).keySet());
    network = random.nextInt(5) == 0 ? drawn.freeze(names.get(0)) : drawn;
    Optimizer optimizer =
        List.of(
                Sgd.of(0.1),
                Sgd.of(0.1),
                Sgd.of(0.05).withMomentum(0.9),
                Adam.of(0.05).withEpsilon(0.5))
            .get(random.nextInt(4));
    Adaptation how =
        random.nextInt(5) == 0 ? Adaptation.of(optimizer).firstOrder() : Adaptation.of(optimizer);
    adaptation =
        switch (random.nextInt(8)) {
          case 0 -> how.only("head.*");
          case 1 -> how.except(names.get(random.nextInt(names.size())));
          default -> how;
        };
  }

  /** Returns every output, statistic and gradient that the program computes. */
  static List<double[]> run(long seed, DataType type, PassEngine engine) {
    return Tape.using(
        engine,
        () -> {
          RandomProgram program = new RandomProgram(seed, engine != null);
          try {
            program.run(type);
          } finally {
            program.manager.close();
            program.open.forEach(Learner::close);
          }
          assertThat(Tape.size()).as("nodes left on the tape").isZero();
          return program.results;
        });
  }

  private void run(DataType type) {
    start =
        Parameters.of(
            network.init(0).keySet(),
            RandomLayers.weights(network, random).values().stream()
                .map(value -> Tensors.upload(manager, value, type))
                .toList());
    context = Context.training(random.nextLong()).with(norms(type));
    learner = Learner.of(network, start, adaptation, context);
    open.add(learner);
    for (int step = random.nextInt(5); step > 0; step--) {
      step();
      switch (random.nextInt(10)) {
        case 0, 1 -> gather(loss(learner));
        case 2 -> goOnWithAClone();
        case 3 -> goOnFromComputedWeights();
        case 4 -> gatherASibling();
        case 5 -> record(learner.metaGradient(loss(learner)));
        default -> {}
      }
    }
    gather(loss(learner));
    record(learner.metaGradient(outer));
    observed.values().forEach(moments -> results.add(moments.toDoubles()));
    if (random.nextInt(4) == 0) {
      record(learner.metaGradient(outer.square()));
    }
  }

  private NormRule norms(DataType type) {
    int kind = random.nextInt(4);
    Map<String, NDList> given = new HashMap<>();
    for (String norm : network.norms()) {
      Shape shape = start.get(norm + ".weight").getShape();
      given.put(
          norm,
          new NDList(
              Tensors.upload(manager, RandomLayers.normal(random, shape, 0.3), type),
              Tensors.upload(manager, RandomLayers.normal(random, shape, 0.5), type)
                  .square()
                  .add(0.5)));
    }
    NormRule rule =
        switch (kind) {
          case 0 -> BatchNorm.byGiven((layer, step) -> given.get(layer));
          case 1 -> (layer, step, values) -> new NormSource(3, null, null);
          // As the reference, a norm that is written out, since libtorch's has a wrong third
          // derivative.
          default -> (layer, step, values) -> new NormSource(taped ? 0 : values.head(), null, null);
        };
    return random.nextBoolean()
        ? rule
        : rule.observed(
            (layer, step, moments) ->
                observed.merge(
                    layer,
                    PlainArray.of(moments.get(0).concat(moments.get(1))),
                    PlainArray::concat));
  }

  private void step() {
    NDArray loss = loss(learner);
    if (adaptation.isSecondOrder()) {
      switch (random.nextInt(8)) {
        case 0 -> gather(loss);
        case 1 -> loss = loss.add(squares(learner.gradient(loss)).mul(0.05)); // A third derivative.
        case 2 -> gather(squares(learner.gradient(loss.square())));
        case 3 -> loss = earlier == null ? loss : loss.add(loss.mul(earlier.tanh()).mul(0.3));
        default -> {}
      }
      earlier = Tensors.share(manager, loss);
    }
    switch (random.nextInt(5)) {
      case 0 -> learner.adapt(loss, (name, weight, g) -> weight.sub(g.mul(weight.cos()).mul(0.1)));
      case 1 -> {
        Parameters g = learner.gradient(loss);
        NDArray length = squares(g).add(1).sqrt();
        record(g);
        learner.descend(g.map((name, part) -> part.div(length)));
      }
      case 2 -> learner.adapt(loss, (name, weight, g) -> weight.mul(0.99).sub(g.tanh().mul(0.1)));
      default -> learner.adapt(loss);
    }
  }

  private NDArray loss(Learner of) {
    int count = 4 + random.nextInt(3);
    NDArray outputs = outputs(of, count);
    record(outputs);
    NDArray plain =
        Losses.crossEntropy(outputs, PlainArray.of(random.longs(count, 0, 3).toArray(), count));
    return switch (random.nextInt(7)) {
      case 0 ->
          Losses.meanSquaredError(outputs, RandomLayers.normal(random, new Shape(count, 3), 1))
              .mul(0.3);
      case 1 -> outputs.mean();
      case 2 -> plain.add(squares(of.parameters()).mul(0.01));
      case 3 -> plain.add(outputs.tanh().mul(outputs(of, count).tanh()).mean());
      default -> plain;
    };
  }

  private NDArray outputs(Learner of, int count) {
    PlainArray x = RandomLayers.normal(random, new Shape(count).addAll(input), 1);
    switch (random.nextInt(8)) {
      case 0:
        return of.forward(x, RandomLayers.normal(random, new Shape(4).addAll(input), 1));
      case 1: // An input that needs a gradient.
        return of.forward(of.tensor(x).mul(of.parameters().get("head.bias").mean().add(1)));
      case 2:
        try (NDScope scope = new NDScope()) {
          NDArray outputs = of.forward(x);
          NDScope.unregister(outputs);
          scope.suppressNotUsedWarning();
          return outputs;
        }
      case 3:
        return of.head(of.features(x).mul(0.5));
      default:
        return of.forward(x);
    }
  }

  private void goOnWithAClone() {
    Learner parent = learner;
    learner = parent.clone();
    open.add(learner);
    if (random.nextBoolean()) {
      parent.close();
    }
  }

  private void goOnFromComputedWeights() {
    NDArray scale = loss(learner).tanh().mul(0.1).add(1);
    learner =
        learner.with(
            network, learner.parameters().map((name, weight) -> weight.mul(scale)), adaptation);
  }

  private void gatherASibling() {
    Learner own = learner;
    try (Learner sibling = Learner.of(network, start, adaptation, context)) {
      learner = sibling;
      step();
      gather(loss(sibling));
    }
    learner = own;
  }

  private void gather(NDArray loss) {
    outer = outer == null ? Tensors.share(manager, loss) : outer.add(loss);
  }

  private static NDArray squares(Parameters tensors) {
    return Autograd.dot(tensors.tensors(), tensors.tensors());
  }

  private void record(Parameters gradient) {
    results.add(
        gradient.toPlain().values().stream()
            .flatMapToDouble(part -> Arrays.stream(part.toDoubles()))
            .toArray());
  }

  private void record(NDArray values) {
    results.add(PlainArray.of(values).toDoubles());
  }
}
