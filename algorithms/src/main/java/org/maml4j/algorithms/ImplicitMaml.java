package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.optim.Sgd;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/**
 * Implicit MAML (Rajeswaran et al., 2019). The inner loop minimises {@code L(φ) + λ/2 ‖φ − θ‖²}. At
 * the minimum the meta-gradient is {@code (I + H/λ)⁻¹ ∇L_query(φ)}, with H the Hessian of the
 * support loss, whatever path led there. So no step is kept.
 *
 * @param damping added to λ there, since a few steps do not reach a minimum, and H has negative
 *     directions
 * @param identity added to the 1 that multiplies I, to the same end
 */
public record ImplicitMaml(double lambda, int conjugateSteps, double damping, double identity)
    implements Algorithm {
  private static final Hyperparameter<Double> LAMBDA =
      Hyperparameter.of(
              "imaml-lambda",
              2.0,
              "How strongly the inner loop is pulled back to the meta-parameters.")
          .where("a number above 0, up to 1e30", x -> x > 0 && x <= 1e30);
  private static final Hyperparameter<Integer> CONJUGATE_STEPS =
      Hyperparameter.of("cg-steps", 2, "Conjugate-gradient steps towards the meta-gradient.")
          .where("a whole number from 1 to 10000", n -> n >= 1 && n <= 10_000)
          .trainingOnly();
  private static final Hyperparameter<Double> DAMPING =
      Hyperparameter.of(
              "cg-damping",
              10.0,
              "Added to the lambda that divides the Hessian. With 0 the gradient is exact at a"
                  + " minimum, but unsteady away from one.")
          .where("a number from 0 to 1e30", x -> x >= 0 && x <= 1e30)
          .trainingOnly();

  private static final Hyperparameter<Double> IDENTITY =
      Hyperparameter.of(
              "cg-identity",
              0.0,
              "Adds so many identity matrices to the system, as cg_damping does in the authors'"
                  + " code.")
          .where("a number from 0 to 1e30", x -> x >= 0 && x <= 1e30)
          .trainingOnly();

  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of(
              "imaml",
              run ->
                  new ImplicitMaml(
                      run.get(LAMBDA),
                      run.get(CONJUGATE_STEPS),
                      run.get(DAMPING),
                      run.get(IDENTITY)))
          .with(Trait.INNER_STEPS)
          .option(LAMBDA)
          .option(CONJUGATE_STEPS)
          .option(DAMPING)
          .option(IDENTITY)
          .prefer("adaptation-steps", 4)
          .prefer("meta-lr", 0.0005, When.USUAL_RATES)
          .prefer("fast-lr", 0.1, When.USUAL_RATES)
          .prefer("meta-batch-size", 2, When.ON_IMAGES);

  /** Adds no identity. */
  public ImplicitMaml(double lambda, int conjugateSteps, double damping) {
    this(lambda, conjugateSteps, damping, 0);
  }

  @Override
  public TaskModel adapt(Episode episode) {
    return episode.model(minimise(episode));
  }

  /** Steps by {@code φ ← φ − α (∇L(φ) + λ (φ − θ))}. */
  private Learner minimise(Episode episode) {
    double rate = episode.adaptation().optimizer().rate();
    requireSteady(rate, episode.steps());
    Learner learner = episode.learner(episode.adaptation().firstOrder());
    Parameters theta = learner.parameters().map((name, weight) -> weight.stopGradient());
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      try (NDArray loss = episode.supportLoss(learner)) {
        learner.adapt(
            loss,
            (name, phi, gradient) ->
                minus(pulled(phi.stopGradient(), theta.get(name), rate * lambda), rate, gradient));
      }
    }
    return learner;
  }

  /** Each step after the first multiplies {@code φ − θ} by {@code 1 − α λ}. */
  private void requireSteady(double rate, int steps) {
    if (rate * lambda > 2 && Math.pow(rate * lambda - 1, steps - 1) >= 10) {
      throw new InputException(
          "imaml's inner loop diverges with --fast-lr %s and --imaml-lambda %s. Lower one, until their product is below 1."
              .formatted(rate, lambda));
    }
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    Learner minimum = minimise(episode);
    List<String> adapted =
        episode.adaptation().adapted(episode.network(), minimum.parameters().names());
    Adaptation onlyPhi = Adaptation.of(0).only(adapted.toArray(String[]::new));
    Learner byAll = differentiating(minimum, Adaptation.of(0).firstOrder());
    Learner byPhi = differentiating(byAll, onlyPhi.firstOrder());
    Learner twice = differentiating(byPhi, onlyPhi);

    Parameters v = gradient(byAll, episode.queryLoss(episode.model(byAll)));
    NDArray slope = flat(gradient(twice, episode.supportLoss(twice)).select(adapted));
    NDArray x =
        solve(
            p ->
                p.mul(1 + identity)
                    .add(flat(gradient(byPhi, slope.dot(p)).select(adapted)).div(lambda + damping)),
            flat(v.select(adapted)));

    // A parameter ψ that does not adapt moves the minimum too: by −(∂²L/∂ψ∂φ) x / λ.
    if (adapted.size() + episode.network().frozen().size() < v.names().size()) {
      Parameters mixed = gradient(byAll, slope.dot(x));
      v = v.map((name, direct) -> direct.sub(mixed.get(name).div(lambda + damping)));
    }
    return v.with(shapedLike(v.select(adapted), x));
  }

  /** Returns a learner at the same weights, whose gradient is by what the adaptation names. */
  private static Learner differentiating(Learner learner, Adaptation by) {
    return learner.with(learner.network(), Parameters.of(Map.of()), by.allowUnused());
  }

  /** Returns a learner's gradient, with zeros for the weights that it leaves out. */
  private static Parameters gradient(Learner learner, NDArray scalar) {
    Parameters gradient = learner.gradient(scalar);
    return learner
        .parameters()
        .map((name, w) -> gradient.names().contains(name) ? gradient.get(name) : w.zerosLike());
  }

  /** Solves {@code A x = b} by conjugate gradients, as far as A is positive along the way. */
  private NDArray solve(UnaryOperator<NDArray> a, NDArray b) {
    NDArray x = b.zerosLike();
    NDArray residual = b;
    NDArray p = b;
    double squares = dot(b, b);
    for (int i = 0; i < conjugateSteps && squares != 0; i++) {
      NDArray product = a.apply(p);
      double curvature = dot(p, product);
      if (curvature <= 0) {
        return i == 0 ? b : x;
      }
      x = x.add(p.mul(squares / curvature));
      residual = residual.sub(product.mul(squares / curvature));
      double before = squares;
      squares = dot(residual, residual);
      p = residual.add(p.mul(squares / before));
    }
    return x;
  }

  /** Returns {@code φ − share (φ − θ)}, from the nearer end, as {@code torch.lerp} rounds it. */
  private static NDArray pulled(NDArray phi, NDArray theta, double share) {
    double s = phi.getDataType() == DataType.FLOAT32 ? (float) share : share;
    NDArray away = phi.sub(theta);
    NDArray pulled = s < 0.5 ? minus(phi, s, away) : minus(theta, s - 1, away);
    pulled.attach(phi.getManager()); // which frees it after the step
    return pulled;
  }

  /** Returns {@code x − a y}, rounded once. */
  private static NDArray minus(NDArray x, double a, NDArray y) {
    return Sgd.of(Math.abs(a)).update(x, a < 0 ? y.neg() : y, new NDList(), 1).head();
  }

  private static double dot(NDArray a, NDArray b) {
    return PlainArray.of(a.dot(b)).toDoubles()[0];
  }

  private static NDArray flat(Parameters parameters) {
    NDList parts = new NDList(parameters.map((name, part) -> part.reshape(-1)).tensors());
    // Of a single tensor, DJL's concat makes a copy without its history.
    return parts.size() == 1 ? parts.head() : NDArrays.concat(parts);
  }

  private static Parameters shapedLike(Parameters model, NDArray flat) {
    List<NDArray> parts = new ArrayList<>();
    long end = 0;
    for (NDArray like : model.tensors()) {
      end += like.size();
      parts.add(flat.get("{}:{}", end - like.size(), end).reshape(like.getShape()));
    }
    return Parameters.of(model.names(), parts);
  }
}
