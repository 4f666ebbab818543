package org.maml4j.experiments.internal.setup;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.maml4j.Algorithm;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.algorithms.Anil;
import org.maml4j.algorithms.ImplicitMaml;
import org.maml4j.algorithms.MamlPlusPlus;
import org.maml4j.algorithms.MetaCurvature;
import org.maml4j.algorithms.MetaSgd;
import org.maml4j.algorithms.Pretrain;
import org.maml4j.algorithms.ProtoNet;
import org.maml4j.algorithms.Reptile;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.setup.Algorithms.Built;
import org.maml4j.experiments.internal.setup.Algorithms.Subject;
import org.maml4j.experiments.internal.setup.Algorithms.Trait;
import org.maml4j.experiments.plugin.AlgorithmPlugin;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.episodes.AutogradLoop;
import org.maml4j.internal.episodes.Body;
import org.maml4j.internal.episodes.MamlAlgorithm;
import org.maml4j.internal.episodes.Probe;
import org.maml4j.internal.episodes.RunningStatistics;
import org.maml4j.internal.episodes.TaskByTask;
import org.maml4j.internal.tape.FusedLoop;

/** Builds each algorithm from the settings, and declares the options that only one of them has. */
final class Family {
  private static final Kind<Double> SHARE =
      Kind.nonNegative().where("a number from 0 to 1", x -> x <= 1);

  private static final Option<Double> LAMBDA =
      own(
          "imaml",
          "imaml-lambda",
          Kind.positive(),
          2.0,
          "How strongly the inner loop is pulled back to the meta-parameters.");
  private static final Option<Integer> CONJUGATE_STEPS =
      own(
          "imaml",
          "cg-steps",
          Kind.count(1, 10_000),
          2,
          "Conjugate-gradient steps towards the meta-gradient.");
  private static final Option<Double> DAMPING =
      own(
          "imaml",
          "cg-damping",
          Kind.nonNegative(),
          10.0,
          "Added to the lambda that divides the Hessian. With 0 the gradient is exact at a minimum,"
              + " but unsteady away from one.");
  private static final Option<Integer> INNER_BATCH =
      own("reptile", "inner-batch", Kind.count(1), 10, "Examples in each inner step of training.");
  private static final Option<Double> MULTI_STEP =
      own(
          "maml++",
          "multi-step-share",
          SHARE,
          0.1,
          "The share of the schedule's horizon over which the earlier steps' losses fade out.");
  private static final Option<Double> FIRST_ORDER =
      own(
          "maml++",
          "first-order-share",
          SHARE,
          0.3,
          "The share of the schedule's horizon that is trained first order.");

  static final List<Option<?>> OPTIONS =
      List.of(LAMBDA, CONJUGATE_STEPS, DAMPING, INNER_BATCH, MULTI_STEP, FIRST_ORDER);

  private final Settings settings;
  private final Subject subject;
  private final Network network;
  private final InnerSettings training;
  private final InnerSettings testing;

  Family(Settings settings, Subject subject) {
    this.settings = settings;
    this.subject = subject;
    this.network = subject.network();
    this.training = InnerOptions.training(settings);
    this.testing = InnerOptions.testing(settings);
    if (adapted().isEmpty()) {
      throw new InputException(
          "--adapt and --no-adapt leave no parameter to adapt. Change the patterns, or use"
              + " --adaptation-steps 0.");
    }
  }

  private static <T> Option<T> own(
      String algorithm, String name, Kind<T> kind, T usual, String help) {
    return Option.of(name, kind, help)
        .orElse(usual)
        .needs("--algorithm " + algorithm, s -> Algorithms.is(s, algorithm))
        .in(Group.INNER_LOOP, Role.SIGNATURE);
  }

  Built maml() {
    return onEitherLoop(training, testing);
  }

  Built firstOrderMaml() {
    return onEitherLoop(training.firstOrder(), testing);
  }

  Built anil() {
    List<String> head = adapted();
    head.retainAll(Body.of(network, subject.input()).dropped());
    if (head.isEmpty()) {
      throw new InputException(
          "anil adapts only the network's head, but no parameter of a head adapts. Check --adapt"
              + " and --no-adapt, and that the network has a head().");
    }
    // The fused loop runs the body again at each step, which pays only for dense layers.
    String wish = settings.get(InnerOptions.INNER_LOOP);
    boolean fused =
        wish.equals("fused")
            || (wish.equals("auto")
                && Networks.isDense(settings)
                && FusedLoop.isFaster(network, training));
    return fused
        ? onEitherLoop(training.only(head), testing.only(head))
        : taskByTask(new Anil(head), network);
  }

  Built metaSgd() {
    return taskByTask(new MetaSgd(), network);
  }

  Built metaCurvature() {
    return taskByTask(new MetaCurvature(), network);
  }

  Built mamlPlusPlus() {
    int horizon = settings.get(Schedules.HORIZON);
    return taskByTask(
        new MamlPlusPlus(
            network.norms(),
            someSteps(),
            Math.round(horizon * settings.get(MULTI_STEP)),
            Math.round(horizon * settings.get(FIRST_ORDER))),
        network);
  }

  Built reptile() {
    someSteps();
    if (adapted().size() + network.frozen().size() < network.init(0).size()) {
      throw new InputException(
          "reptile learns only what adapts, so --adapt and --no-adapt would freeze the rest. Leave"
              + " them out.");
    }
    return taskByTask(new Reptile(settings.get(INNER_BATCH)), network);
  }

  Built implicitMaml() {
    return taskByTask(
        new ImplicitMaml(
            settings.get(LAMBDA), settings.get(CONJUGATE_STEPS), settings.get(DAMPING)),
        network);
  }

  Built protoNet() {
    return taskByTask(new ProtoNet(), body());
  }

  Built pretrain() {
    Body body = body();
    return taskByTask(new Pretrain(subject.classes(), body.features()), body);
  }

  Built probe() {
    requireUnfused();
    return new Built(new Probe(network), "autograd");
  }

  Built plugin(AlgorithmPlugin plugin) {
    return taskByTask(plugin.create(Plugins.options(settings)), network);
  }

  private List<String> adapted() {
    return new ArrayList<>(training.adaptation().adapted(network, network.init(0).keySet()));
  }

  private int someSteps() {
    if (training.steps() == 0) {
      throw new InputException(
          "%s learns nothing without inner steps. Give --adaptation-steps 1 or more."
              .formatted(settings.get(Algorithms.ALGORITHM)));
    }
    return training.steps();
  }

  private Body body() {
    if (!DataSets.hasImages(settings)) {
      throw new InputException(
          "%s needs classes, and %s has none. Choose another --algorithm or --dataset."
              .formatted(settings.get(Algorithms.ALGORITHM), settings.get(DataSets.DATASET)));
    }
    return Body.of(network, subject.input());
  }

  private Built onEitherLoop(InnerSettings train, InnerSettings test) {
    String wish = settings.get(InnerOptions.INNER_LOOP);
    Optional<String> obstacle = FusedLoop.obstacle(network, train);
    if (wish.equals("fused") && obstacle.isPresent()) {
      throw unfused(obstacle.get());
    } else if (train.recompute() && !train.adaptation().optimizer().slots().isEmpty()) {
      throw new InputException(
          "--checkpoint-inner-steps needs an inner optimizer without state. Leave out one of"
              + " them.");
    }
    return wish.equals("fused") || (wish.equals("auto") && FusedLoop.isFaster(network, train))
        ? new Built(new MamlAlgorithm(network, FusedLoop.of(network), train, test), "fused")
        : new Built(new MamlAlgorithm(network, new AutogradLoop(network), train, test), "autograd");
  }

  private Built taskByTask(Algorithm algorithm, Network on) {
    requireUnfused();
    RunningStatistics statistics =
        Algorithms.has(settings, Trait.STATISTICS)
            ? new RunningStatistics(on.norms(), training.steps())
            : RunningStatistics.NONE;
    boolean running = Networks.normalizes(settings, "running");
    return new Built(
        new TaskByTask(algorithm, on, training, testing, statistics, running), "autograd");
  }

  private void requireUnfused() {
    if (settings.get(InnerOptions.INNER_LOOP).equals("fused")) {
      throw unfused("it serves only maml, fomaml and anil");
    }
  }

  private static InputException unfused(String obstacle) {
    return new InputException(
        "--inner-loop fused cannot run this: " + obstacle + ". Use auto or autograd.");
  }
}
