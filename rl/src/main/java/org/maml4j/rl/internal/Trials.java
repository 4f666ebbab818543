package org.maml4j.rl.internal;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.Learner;
import org.maml4j.Parameters;
import org.maml4j.Task;
import org.maml4j.internal.Seeds;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.rl.Environment;
import org.maml4j.rl.Likelihood;
import org.maml4j.rl.Policy;
import org.maml4j.rl.PolicyMethod;
import org.maml4j.rl.Rollouts;

/**
 * The work on one task: playing it while adapting, and the outer loss on what was played.
 *
 * @param dense the same policy on our own kernels, if the run takes them
 */
public record Trials(
    PolicyMethod method,
    Policy policy,
    Environment environment,
    FlatWeights flat,
    @Nullable DensePolicy dense) {
  /** The rollouts after some inner steps, and the weights that played them. */
  public static final class Stage {
    private final double[] weights;
    private final Recordings played;
    private final double[] advantages;

    /** It is large, and can be computed again to the bit. */
    private SoftReference<@Nullable DenseCurvature> curvature = new SoftReference<>(null);

    Stage(double[] weights, Recordings played, TrialSettings settings) {
      this.weights = weights;
      this.played = played;
      this.advantages = Advantages.of(played, settings.discount(), settings.lambda());
    }

    /** Returns the rollouts. */
    public Rollouts rollouts() {
      return new Rollouts(played, advantages);
    }
  }

  /** Returns the stage before each inner step, and after the last. */
  public List<Stage> play(double[] start, Task task, long seed, TrialSettings settings) {
    List<Stage> stages = new ArrayList<>();
    double[] weights = start;
    for (int step = 0; step <= settings.steps(); step++) {
      boolean last = step == settings.steps();
      int count = (int) (last ? task.queryX() : task.supportX()).shape().head();
      long own = Seeds.generator(seed, "stage", step).nextLong();
      Stage stage = new Stage(weights, play(weights, RewardTasks.key(task), own, count), settings);
      stages.add(stage);
      if (!last) {
        weights = adapted(stage, settings.rate(step));
      }
    }
    return stages;
  }

  private Recordings play(double[] weights, long task, long seed, int count) {
    EpisodePlayer player = new EpisodePlayer(environment);
    if (dense != null) {
      return player.play(dense.actor(weights), task, seed, count);
    }
    try (Learner learner = learner(weights, Adaptation.of(0));
        TorchActor actor = new TorchActor(learner, environment.observations())) {
      return player.play(actor, task, seed, count);
    }
  }

  double[] adapted(Stage stage, double rate) {
    try (Learner learner = learner(stage.weights, Adaptation.of(rate).firstOrder())) {
      learner.adapt(method.innerLoss(stage.rollouts().under(learner)));
      return flat.join(learner.parameters().toPlain());
    }
  }

  private Learner learner(double[] weights, Adaptation adaptation) {
    try (NDManager scope = Torch.newManager(Device.cpu())) {
      return Learner.of(
          policy, flat.upload(scope, weights), adaptation.autograd(), Context.testing());
    }
  }

  /**
   * Adapts some weights afresh. Returns the outer loss, the divergence and, if asked, the gradient.
   */
  double[] judge(List<Stage> stages, double[] weights, double rate, boolean differentiate) {
    Adaptation steps = Adaptation.of(rate);
    try (Learner learner = learner(weights, differentiate ? steps : steps.firstOrder())) {
      List<Likelihood> batches = new ArrayList<>();
      for (Stage stage : stages) {
        if (!batches.isEmpty()) {
          learner.adapt(method.innerLoss(batches.get(batches.size() - 1)));
        }
        batches.add(stage.rollouts().under(learner));
      }
      NDArray loss = method.outerLoss(batches);
      DoubleStream figures =
          DoubleStream.of(
              Tensors.scalar(loss), Tensors.scalar(batches.get(batches.size() - 1).divergence()));
      return differentiate
          ? DoubleStream.concat(
                  figures, Arrays.stream(flat.join(learner.metaGradient(loss).toPlain())))
              .toArray()
          : figures.toArray();
    }
  }

  /**
   * Returns JᵀFJ v, where F is the adapted policy's Fisher matrix and J is the product of I − αH
   * over the inner steps. That is the divergence's whole Hessian, since its gradient is 0 there.
   */
  double[] fisherProduct(List<Stage> stages, double[] vector, double rate) {
    int last = stages.size() - 1;
    double[] v = vector.clone();
    for (int i = 0; i <= 2 * last; i++) {
      double[] product = product(stages.get(last - Math.abs(last - i)), v, i == last);
      boolean fisher = i == last;
      Arrays.setAll(v, j -> fisher ? product[j] : v[j] - rate * product[j]);
    }
    return v;
  }

  /** Multiplies by the Hessian of a stage's divergence, or else of its inner loss. */
  private double[] product(Stage stage, double[] vector, boolean fisher) {
    if (dense != null && method.hasPlainInnerLoss()) {
      DenseCurvature known = stage.curvature.get();
      if (known == null) {
        known =
            new DenseCurvature(
                dense, stage.weights, stage.played, fisher ? null : stage.advantages);
        stage.curvature = new SoftReference<>(known);
      }
      return known.times(vector);
    }
    try (Learner learner = learner(stage.weights, Adaptation.of(0))) {
      Likelihood batch = stage.rollouts().under(learner);
      Parameters gradient = learner.gradient(fisher ? batch.divergence() : method.innerLoss(batch));
      NDArray along =
          flat.split(vector).entrySet().stream()
              .map(part -> gradient.get(part.getKey()).mul(learner.tensor(part.getValue())).sum())
              .reduce(NDArray::add)
              .orElseThrow();
      return flat.join(learner.metaGradient(along).toPlain());
    }
  }
}
