package org.maml4j.experiments.internal.run;

import ai.djl.ndarray.types.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.heads.SingleQueries;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.Wrapper;
import org.maml4j.internal.episodes.Body;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.layers.Fixed;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.Sequence;
import org.maml4j.internal.outer.Clipping;
import org.maml4j.optim.Sgd;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.Tasksets;

/**
 * What a run builds its algorithm for.
 *
 * @param network without its head if the method is headless
 * @param input the shape of one example
 */
public record MethodRequest(RunSpec run, Network network, Shape input, List<Integer> classes)
    implements MethodSpec.Request {
  /** Asks for an algorithm on this data. */
  public static MethodRequest of(RunSpec run, OpenData data) {
    Tasksets all = data.tasksets();
    return of(run, all.inputShape(), all.outputs(), data.tasks().tasks().classes());
  }

  /** Builds the network, as the method gets it. */
  public static MethodRequest of(RunSpec run, Shape input, int outputs, List<Integer> classes) {
    ModelRequest model = new ModelRequest(run, input, outputs);
    MethodRequest whole =
        new MethodRequest(run.withHead(model.outputs()), model.network(), input, classes);
    if (whole.adapted().isEmpty()) {
      throw new InputException(
          !run.model().frozen().isEmpty()
                  && whole.network.frozen().containsAll(whole.network.init(0).keySet())
              ? "--freeze leaves nothing to learn. Freeze less, or test the weights as they are"
                  + " with --iterations 0 and no --freeze."
              : "--adapt and --no-adapt leave no parameter to adapt. Change the patterns, or use"
                  + " --adaptation-steps 0.");
    } else if (!run.method().spec().has(Trait.HEADLESS)
        && run.method().answering().head().isEmpty()) {
      return whole;
    } else if (!run.data().spec().has(Trait.IMAGES) && !run.data().spec().has(Trait.CLASSES)) {
      throw new InputException(
          "%s needs classes, and %s has none. Choose another --algorithm or --dataset."
              .formatted(run.method().spec(), run.data().spec()));
    }
    return new MethodRequest(run, Body.of(whole.network, input), input, classes);
  }

  /** Builds the run's algorithm, or what an evaluation asks for in its place. */
  Algorithm algorithm() {
    RunSpec.Answering answering = run.method().answering();
    Algorithm algorithm =
        answering
            .head()
            .map(head -> head.on(features()))
            .orElseGet(() -> run.method().spec().create(this));
    return answering.single() ? new SingleQueries(algorithm) : algorithm;
  }

  /** Returns the running statistics that the method has kept of this network. */
  public RunningStatistics statistics() {
    return run.model().statistics() == RunSpec.Statistics.TRACKED
        ? new RunningStatistics(network.norms(), steps())
        : RunningStatistics.NONE;
  }

  @Override
  public Map<String, PlainArray> adapted() {
    Map<String, PlainArray> weights = new LinkedHashMap<>(network.init(seed()));
    weights.keySet().retainAll(adaptation().adapted(network, weights.keySet()));
    return weights;
  }

  @Override
  public int steps() {
    return run.method().training().steps();
  }

  @Override
  public Adaptation adaptation() {
    return run.method().training().adaptation();
  }

  @Override
  public long seed() {
    return run.outer().seed();
  }

  @Override
  public List<String> head() {
    return Body.of(network, input).dropped();
  }

  @Override
  public long features() {
    return Body.of(network, input).features();
  }

  @Override
  public Shape featureMap() {
    if (Wrapper.innermost(network) instanceof Sequence layers) {
      List<Operation> before = layers.stages().subList(0, layers.stages().size() - 1);
      Shape map = Operation.output(before, input);
      if (layers.stages().get(before.size()) == Fixed.FLATTEN && map.dimension() == 3) {
        return map;
      }
    }
    return MethodSpec.Request.super.featureMap();
  }

  @Override
  public int horizon() {
    if (!run.method().spec().has(Trait.HORIZON)) {
      throw new InputException(
          "The method %s asks for the horizon. Give its spec Trait.HORIZON."
              .formatted(run.method().spec()));
    }
    return run.outer().schedule().horizon();
  }

  @Override
  public boolean interpolates() {
    RunSpec.Outer outer = run.outer();
    return outer.optimizer().onTensors().equals(Sgd.of(0))
        && Math.max(outer.schedule().peak(), outer.schedule().floor()) <= 1
        && outer.clipping().equals(Clipping.NONE);
  }

  @Override
  public <T> T get(Hyperparameter<T> option) {
    return run.own().get(option);
  }
}
