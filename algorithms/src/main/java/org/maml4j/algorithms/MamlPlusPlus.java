package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * MAML++ (Antoniou, Edwards and Storkey, 2019): a learned rate for each tensor and step, norm
 * parameters for each step, a loss on every step's queries at first, and first order at first. The
 * run adds running statistics for each step, and the cosine schedule.
 *
 * @param norms the network's norm layers
 * @param steps inner steps in training; further ones repeat the last
 * @param multiStepUntil the iteration by which only the last step's loss counts
 * @param firstOrderUntil the iteration from which the gradient is second order
 * @param sameNorms whether the queries after a step have that step's norm parameters, and not the
 *     next one's
 */
public record MamlPlusPlus(
    List<String> norms, int steps, long multiStepUntil, long firstOrderUntil, boolean sameNorms)
    implements Algorithm {
  private static final Hyperparameter<Double> MULTI_STEP =
      share("multi-step-share", 0.1, "over which the earlier steps' losses fade out.");
  private static final Hyperparameter<Double> FIRST_ORDER =
      share("first-order-share", 0.3, "that is trained first order.");

  private static final Hyperparameter<Boolean> SAME_NORMS =
      Hyperparameter.of(
          "same-step-norms",
          false,
          "Gives the queries after a step that step's norm parameters, and not the next one's.");

  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of("maml++", MamlPlusPlus::of)
          .with(Trait.INNER_STEPS, Trait.LEARNED_RATES, Trait.STATISTICS, Trait.HORIZON)
          .option(MULTI_STEP)
          .option(FIRST_ORDER)
          .option(SAME_NORMS)
          .prefer("adaptation-steps", 3)
          .prefer("fast-lr", 0.1, When.USUAL_RATES)
          .prefer("meta-batch-size", 4, When.ON_IMAGES)
          .prefer("schedule", "cosine");

  /** The least share of its initial weight that an earlier step's loss keeps while it counts. */
  private static final double FLOOR = 0.03;

  /** Gives the queries after a step the next step's norm parameters. */
  public MamlPlusPlus(List<String> norms, int steps, long multiStepUntil, long firstOrderUntil) {
    this(norms, steps, multiStepUntil, firstOrderUntil, false);
  }

  @Override
  public Map<String, PlainArray> init(Setup setup) {
    PlainArray rate = PlainArray.filled(setup.adaptation().optimizer().rate(), new Shape(1));
    Map<String, PlainArray> state = new HashMap<>();
    for (int step = 0; step < steps; step++) {
      for (Map.Entry<String, PlainArray> weight : setup.adapted().entrySet()) {
        String name = weight.getKey();
        if (!isNorm(name)) {
          state.put(own(name, step), rateFor(weight.getValue(), rate));
        } else if (!sameNorms || step + 1 < steps) {
          state.put(own(name, step), weight.getValue());
        }
      }
    }
    return state;
  }

  /** A rate with an axis would give one to a weight that has none, such as a PReLU's slope. */
  private static PlainArray rateFor(PlainArray weight, PlainArray rate) {
    return weight.shape().isScalar()
        ? PlainArray.filled(rate.toDoubles()[0], weight.shape())
        : rate;
  }

  @Override
  public List<String> warnings(Setup setup) {
    List<String> warnings = new ArrayList<>();
    Set<String> adapted = setup.adapted().keySet();
    Set<String> frozen = setup.network().frozen();
    long shared =
        norms.stream()
            .flatMap(norm -> Stream.of(norm + ".weight", norm + ".bias"))
            .filter(name -> !adapted.contains(name) && !frozen.contains(name))
            .count();
    if (shared > 0) {
      warnings.add(
          "%s gives each step its own norm parameters only where they adapt, and --adapt or --no-adapt leaves out %s of them. For the whole method, give --no-adapt none."
              .formatted(SPEC, shared));
    }
    if (steps == 1 && multiStepUntil > 0) {
      warnings.add(
          SPEC
              + " has no multi-step loss with one inner step. Raise --adaptation-steps, or give"
              + " --multi-step-share 0.");
    }
    return warnings;
  }

  @Override
  public TaskModel adapt(Episode episode) {
    Learner learner = episode.learner();
    while (learner.steps() < episode.steps()) {
      episode.report(episode.model(learner));
      learner = step(episode, learner, episode.adaptation());
    }
    return episode.model(learner);
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    long iteration = episode.iteration();
    Adaptation adaptation =
        iteration < firstOrderUntil ? episode.adaptation().firstOrder() : episode.adaptation();
    Learner learner = episode.learner(adaptation);
    double earlier =
        iteration < multiStepUntil
            ? Math.max(1 - (double) iteration / multiStepUntil, FLOOR) / steps
            : 0;
    List<NDArray> losses = new ArrayList<>();
    while (learner.steps() < steps) {
      learner = step(episode, learner, adaptation);
      double weight = learner.steps() < steps ? earlier : 1 - earlier * (steps - 1);
      if (weight > 0) {
        losses.add(episode.queryLoss(episode.model(learner)).mul(weight));
      }
    }
    return episode.metaGradient(losses.stream().reduce(NDArray::add).orElseThrow());
  }

  /** Norm parameters take no gradient step: the next step's own take their place. */
  private Learner step(Episode episode, Learner before, Adaptation adaptation) {
    int step = Math.min(before.steps(), steps - 1);
    Learner learner = sameNorms && step > 0 ? withNorms(episode, before, adaptation, step) : before;
    learner.adapt(
        episode.supportLoss(learner),
        (name, weight, gradient) -> {
          if (!isNorm(name)) {
            return weight.sub(gradient.mul(episode.state(own(name, step))));
          }
          return sameNorms ? weight : episode.state(own(name, step));
        });
    return learner;
  }

  private Learner withNorms(Episode episode, Learner learner, Adaptation adaptation, int step) {
    List<String> names =
        adaptation.adapted(learner.network(), learner.parameters().names()).stream()
            .filter(this::isNorm)
            .toList();
    List<NDArray> values = names.stream().map(name -> episode.state(own(name, step - 1))).toList();
    return learner.with(learner.network(), Parameters.of(names, values), adaptation);
  }

  private String own(String name, int step) {
    return isNorm(name) ? "step-" + (step + 1) + "/" + name : "rate-" + step + "/" + name;
  }

  private boolean isNorm(String name) {
    return norms.contains(name.substring(0, Math.max(0, name.lastIndexOf('.'))));
  }

  private static Hyperparameter<Double> share(String name, double usual, String help) {
    return Hyperparameter.of(name, usual, "The share of the schedule's horizon " + help)
        .where("a number from 0 to 1", x -> x >= 0 && x <= 1)
        .trainingOnly();
  }

  private static MamlPlusPlus of(MethodSpec.Request run) {
    if (run.steps() == 0) {
      throw new InputException(
          SPEC + " learns nothing without inner steps. Give --adaptation-steps 1 or more.");
    }
    return new MamlPlusPlus(
        run.network().norms(),
        run.steps(),
        Math.round(run.horizon() * run.get(MULTI_STEP)),
        Math.round(run.horizon() * run.get(FIRST_ORDER)),
        run.get(SAME_NORMS));
  }
}
