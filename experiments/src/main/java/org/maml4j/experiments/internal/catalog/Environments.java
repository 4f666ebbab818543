package org.maml4j.experiments.internal.catalog;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.rng.UniformRandomProvider;
import org.maml4j.InputException;
import org.maml4j.Task;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.internal.Require;
import org.maml4j.rl.Bandit;
import org.maml4j.rl.CartPole;
import org.maml4j.rl.Environment;
import org.maml4j.rl.Navigation;
import org.maml4j.rl.Policy;
import org.maml4j.rl.TabularMdp;
import org.maml4j.rl.internal.RewardTasks;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.ModelSpec;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.sampling.SeededTaskset;

/** Environments as data sets, whose tasks are numbers and whose shots and queries are rollouts. */
public final class Environments {
  /** The policy's network. */
  public static final ModelSpec MODEL =
      ModelSpec.of(
              "policy", run -> Policy.layers((int) run.input().size(), run.width(), run.outputs()))
          .with(Trait.LAYERED, Trait.DENSE)
          .prefer("width", 100);

  private static final Hyperparameter<Integer> ARMS =
      Hyperparameter.of("arms", 5, "The bandit's arms.")
          .where("from 2 to 10000", x -> x >= 2 && x <= 10_000);

  static final List<DataSpec> BUILT_IN =
      List.of(
          spec("navigation", run -> new Navigation()),
          spec("bandit", run -> new Bandit(run.get(ARMS)))
              .option(ARMS)
              .prefer("shots", 10)
              .prefer("width", 32)
              .prefer("fast-lr", 3.0)
              .prefer("meta-batch-size", 40)
              .prefer("iterations", 30),
          spec("mdp", run -> new TabularMdp()).prefer("width", 32),
          spec("cartpole", run -> new CartPole()).prefer("width", 32));

  private Environments() {}

  /** Declares an environment, with defaults that suit short runs. */
  public static DataSpec spec(String name, Function<DataSpec.Request, Environment> factory) {
    return DataSpec.of(
            name,
            run ->
                new Tasksets.Builder(
                    (loading, sampling) -> new Played(name, factory.apply(run), sampling)))
        .with(Trait.ENVIRONMENT, Trait.USUAL_PLACE)
        .prefer("model", MODEL.name())
        .prefer("shots", 20)
        .prefer("meta-batch-size", 20)
        .prefer("iterations", 100)
        .prefer("log-every", 5)
        .prefer("checkpoint-every", 10)
        .prefer("valid-every", 10)
        .prefer("valid-tasks", 40)
        .prefer("test-tasks", 200);
  }

  /** Returns the environment behind a data set that {@link #spec} declared. */
  public static Environment behind(Tasksets.Builder source) {
    if (source.unsampled() instanceof Played played) {
      return played.environment();
    }
    throw new InputException(
        "A data set has Trait.ENVIRONMENT, but no environment. Make it an EnvironmentPlugin.");
  }

  private record Played(String name, Environment environment, Sampling sampling)
      implements DataSet {
    @Override
    public Description description() {
      int size =
          Require.positive("The size of an observation of " + name, environment.observations());
      Environment.Actions actions = environment.actions();
      String definition = name + " " + List.of(size, actions.size(), actions.isDiscrete());
      return new Description(
          name,
          new Fingerprint().add(definition).hex(),
          new Shape(size),
          actions.size(),
          List.of());
    }

    @Override
    public Taskset tasks(Split split) {
      return new SeededTaskset(new Keys(sampling.examples(split)), split, sampling);
    }
  }

  private record Keys(Sampling.Examples rollouts) implements DataSet.Sampler {
    @Override
    public Task draw(UniformRandomProvider random) {
      return RewardTasks.of(random.nextLong(), rollouts.shots(), rollouts.queries());
    }

    @Override
    public List<Integer> classes() {
      return List.of();
    }
  }
}
