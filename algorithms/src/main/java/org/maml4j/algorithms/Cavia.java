package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.layers.Initializer;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * CAVIA (Zintgraf et al., 2019): only a context vector adapts, from zero in every task. Learned
 * matrices map it to a scale and a shift of the last norm but one, which is block 3's in the paper.
 * Without norms it shifts the first bias, as further inputs would.
 *
 * @param layer whose parameters the context changes
 * @param scales whether that is a norm
 */
public record Cavia(int size, String layer, boolean scales) implements Algorithm {
  private static final Hyperparameter<Integer> SIZE =
      Hyperparameter.of("context-size", 5, "How many numbers adapt to a task.")
          .where("from 1 to 10000", x -> x >= 1 && x <= 10_000);

  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("cavia", Cavia::of)
          .with(Trait.INNER_STEPS, Trait.INNER_OPTIMIZER)
          .option(SIZE)
          .prefer(SIZE.name(), 100, When.ON_IMAGES)
          .prefer("adaptation-steps", 2, When.ON_IMAGES)
          .prefer("fast-lr", 1.0)
          .prefer("meta-batch-size", 8, When.ON_IMAGES);

  private static final String CONTEXT = "cavia/context";
  private static final String SCALE = "cavia/scale";
  private static final String SHIFT = "cavia/shift";

  private static Cavia of(MethodSpec.Request run) {
    List<String> norms = run.network().norms();
    List<String> names = new ArrayList<>(run.network().init(0).keySet());
    String bias =
        norms.isEmpty()
            ? names.stream().filter(name -> name.endsWith(".bias")).findFirst().orElse("")
            : norms.get(Math.max(0, norms.size() - 2)) + ".bias";
    names.removeIf(name -> name.contains("/") || run.network().frozen().contains(name));
    if (!run.adapted().keySet().containsAll(names)) {
      throw new InputException(
          SPEC + " adapts its context and no parameter. Leave out --adapt and --no-adapt.");
    } else if (!names.contains(bias)) {
      throw new InputException(
          "%s gives its context to the last norm but one, or else to the first bias, and this network's is missing or frozen. Change --model or --freeze."
              .formatted(SPEC));
    }
    return new Cavia(run.get(SIZE), bias.substring(0, bias.lastIndexOf('.')), !norms.isEmpty());
  }

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    long channels = Objects.requireNonNull(setup.adapted().get(layer + ".bias")).shape().size();
    // From matrices of zeros, neither the context nor they would get a gradient.
    Initializer random = Initializer.normal(1 / Math.sqrt(size), 2);
    Map<String, PlainArray> maps = new HashMap<>();
    for (String name : scales ? List.of(SCALE, SHIFT) : List.of(SHIFT)) {
      maps.put(name, random.draw(new Shape(size, channels), setup.seed(), name));
    }
    return maps;
  }

  @Override
  public TaskModel adapt(Episode episode) {
    NDArray zeros = episode.tensor(PlainArray.filled(0, new Shape(1, size)));
    Network network = episode.network().withParameters(own -> modulated(episode, own));
    Parameters context = Parameters.of(Map.of(CONTEXT, zeros));
    Learner learner = episode.learner().with(network, context, episode.adaptation().only(CONTEXT));
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      learner.adapt(episode.supportLoss(learner));
    }
    return episode.model(learner);
  }

  /** (1 + s)(γx + β) + t is a norm too, with the scale (1 + s)γ and the shift (1 + s)β + t. */
  private Parameters modulated(Episode episode, Parameters own) {
    Map<String, NDArray> changed = new LinkedHashMap<>();
    NDArray bias = own.get(layer + ".bias");
    if (scales) {
      NDArray gain = own.get(CONTEXT).matMul(episode.state(SCALE)).reshape(-1).add(1);
      changed.put(layer + ".weight", gain.mul(own.get(layer + ".weight")));
      bias = gain.mul(bias);
    }
    changed.put(
        layer + ".bias", own.get(CONTEXT).matMul(episode.state(SHIFT)).reshape(-1).add(bias));
    return own.with(Parameters.of(changed));
  }
}
