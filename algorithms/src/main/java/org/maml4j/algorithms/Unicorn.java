package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.core.Linear;
import java.util.List;
import java.util.Map;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.layers.Initializer;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * UNICORN-MAML (Ye and Chao, 2022): first-order MAML whose head starts each task with one learned
 * row for every class, so that the order of the labels cannot matter.
 */
public record Unicorn(long features) implements Algorithm {
  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("unicorn", run -> new Unicorn(run.features()))
          .with(Trait.HEADLESS, Trait.INNER_STEPS, Trait.INNER_OPTIMIZER)
          .prefer("adaptation-steps", 5)
          .prefer("fast-lr", 0.1, When.USUAL_RATES)
          .prefer("meta-batch-size", 4, When.ON_IMAGES);

  private static final String WEIGHT = "head/weight";
  private static final String BIAS = "head/bias";

  /** The paper's factor on the queries' logits. */
  private static final int SHARPNESS = 2;

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    Initializer random = Initializer.normal(1 / Math.sqrt((double) features), 2);
    return Map.of(
        WEIGHT, random.draw(new Shape(1, features), setup.seed(), WEIGHT),
        BIAS, PlainArray.filled(0, new Shape(1)));
  }

  @Override
  public TaskModel adapt(Episode episode) {
    NDArray weight = episode.state(WEIGHT).broadcast(episode.ways(), features);
    NDArray bias = episode.state(BIAS).broadcast(episode.ways());
    Parameters head = Parameters.of(List.of(WEIGHT, BIAS), List.of(weight, bias));
    Network network =
        episode
            .network()
            .withHead((own, z) -> Linear.linear(z, own.get(WEIGHT), own.get(BIAS)).head());
    Learner learner = episode.learner().with(network, head, episode.adaptation().firstOrder());
    TaskModel model = queries -> episode.model(learner).outputs(queries).mul(SHARPNESS);
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(model);
      learner.adapt(episode.supportLoss(learner));
    }
    return model;
  }
}
