package org.maml4j.algorithms;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.maml4j.Algorithm;
import org.maml4j.Episode;
import org.maml4j.Learner;
import org.maml4j.Parameters;
import org.maml4j.TaskModel;
import org.maml4j.TrainingEpisode;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Autograd.Graph;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;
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
 */
public record ImplicitMaml(double lambda, int conjugateSteps, double damping) implements Algorithm {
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

  /** Its declaration. */
  public static final MethodSpec SPEC =
      MethodSpec.of(
              "imaml",
              run -> new ImplicitMaml(run.get(LAMBDA), run.get(CONJUGATE_STEPS), run.get(DAMPING)))
          .with(Trait.INNER_STEPS)
          .option(LAMBDA)
          .option(CONJUGATE_STEPS)
          .option(DAMPING)
          .prefer("adaptation-steps", 4)
          .prefer("meta-lr", 0.0005, When.USUAL_RATES)
          .prefer("fast-lr", 0.1, When.USUAL_RATES)
          .prefer("meta-batch-size", 2, When.ON_IMAGES);

  private static final Script SCRIPT =
      Script.of(
          """
          def step(phi: Tensor, g: Tensor, theta: Tensor, rate: float, pull: float) -> Tensor:
            return torch.lerp(torch.detach(phi), torch.detach(theta), rate * pull).sub_(g, alpha=rate)

          def flat(xs: List[Tensor]) -> Tensor:
            return torch.cat([x.reshape([-1]) for x in xs])
          """);

  @Override
  public TaskModel adapt(Episode episode) {
    return episode.model(minimise(episode));
  }

  private Learner minimise(Episode episode) {
    double rate = episode.adaptation().optimizer().rate();
    Learner learner = episode.learner(episode.adaptation().firstOrder());
    Parameters theta = learner.parameters();
    for (int step = 0; step < episode.steps(); step++) {
      episode.report(episode.model(learner));
      try (NDArray loss = episode.supportLoss(learner)) {
        learner.adapt(
            loss,
            (name, phi, gradient) ->
                SCRIPT
                    .call(phi.getManager(), "step", phi, gradient, theta.get(name), rate, lambda)
                    .head());
      }
    }
    return learner;
  }

  @Override
  public Parameters metaGradient(TrainingEpisode episode) {
    Learner learner = minimise(episode);
    List<String> learned = new ArrayList<>(learner.parameters().names());
    learned.removeAll(episode.network().frozen());
    Parameters all = learner.parameters().select(learned);
    Parameters phi =
        all.select(episode.adaptation().adapted(episode.network(), learner.parameters().names()));

    Parameters v = gradient(episode.queryLoss(episode.model(learner)), all, Graph.KEEP);
    NDArray slope = flat(gradient(episode.supportLoss(learner), phi, Graph.EXTEND));
    NDArray x =
        solve(
            p -> p.add(flat(gradient(slope.dot(p), phi, Graph.KEEP)).div(lambda + damping)),
            flat(v.select(phi.names())));

    // A parameter ψ that does not adapt moves the minimum too: by −(∂²L/∂ψ∂φ) x / λ.
    if (phi.names().size() < learned.size()) {
      Parameters direct = v;
      Parameters mixed = gradient(slope.dot(x), all, Graph.FREE);
      v =
          Parameters.of(
              learned,
              learned.stream()
                  .map(n -> direct.get(n).sub(mixed.get(n).div(lambda + damping)))
                  .toList());
    }
    return v.with(shapedLike(phi, x));
  }

  /** Solves {@code A x = b} by conjugate gradients, as far as A is positive along the way. */
  private NDArray solve(UnaryOperator<NDArray> a, NDArray b) {
    NDArray x = b.zerosLike();
    NDArray residual = b;
    NDArray p = b;
    double squares = Tensors.scalar(b.dot(b));
    for (int i = 0; i < conjugateSteps && squares != 0; i++) {
      NDArray product = a.apply(p);
      double curvature = Tensors.scalar(p.dot(product));
      if (curvature <= 0) {
        return i == 0 ? b : x;
      }
      x = x.add(p.mul(squares / curvature));
      residual = residual.sub(product.mul(squares / curvature));
      double before = squares;
      squares = Tensors.scalar(residual.dot(residual));
      p = residual.add(p.mul(squares / before));
    }
    return x;
  }

  private static Parameters gradient(NDArray scalar, Parameters by, Graph graph) {
    NDManager owner = by.tensors().get(0).getManager();
    return Parameters.of(by.names(), Autograd.of(owner, scalar, by.tensors(), graph).values());
  }

  private static NDArray flat(Parameters parameters) {
    List<NDArray> tensors = parameters.tensors();
    return SCRIPT.call(tensors.get(0).getManager(), "flat", tensors).head();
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
