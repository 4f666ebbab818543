package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.maml4j.Adaptation;
import org.maml4j.Algorithm;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.TaskModel;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.InnerSettings;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.QueryPass;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.layers.SingleValues;
import org.maml4j.internal.tape.Tape;
import org.maml4j.internal.torch.Tensors;

/** Runs an {@link Algorithm} over a micro-batch, in an episode for each task. */
public final class TaskByTask implements BatchAlgorithm {
  private final Algorithm algorithm;
  private final EpisodeSetup training;
  private final EpisodeSetup testing;
  private final Set<String> averaged;

  private final @Nullable PassEngine engine;

  /**
   * Puts an algorithm to work on a network, by autograd.
   *
   * @param statistics those to keep in training
   * @param running whether testing normalises queries by them
   */
  public TaskByTask(
      Algorithm algorithm,
      Network network,
      InnerSettings training,
      InnerSettings testing,
      RunningStatistics statistics,
      boolean running) {
    this(
        algorithm,
        new EpisodeSetup(
            network,
            List.copyOf(network.init(0).keySet()),
            training,
            statistics,
            false,
            SingleValues.warning(),
            false),
        testing.firstOrder(),
        running,
        null);
  }

  private TaskByTask(
      Algorithm algorithm,
      EpisodeSetup training,
      InnerSettings testing,
      boolean running,
      @Nullable PassEngine engine) {
    this.algorithm = algorithm;
    this.training = training;
    this.testing = training.forTesting(training.network(), testing, running);
    this.averaged = training.statistics().names();
    this.engine = engine;
  }

  /** Returns this for an algorithm that only takes plain steps, which can then be recomputed. */
  public TaskByTask ofPlainSteps() {
    return new TaskByTask(
        algorithm, training.ofPlainSteps(), testing.inner(), testing.running(), engine);
  }

  /** Returns this with the network's passes on the tape. */
  public TaskByTask on(PassEngine passes) {
    return new TaskByTask(algorithm, training, testing.inner(), testing.running(), passes);
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    Network network = training.network();
    Map<String, PlainArray> state = new LinkedHashMap<>(network.init(seed));
    Map<String, PlainArray> adapted = new LinkedHashMap<>(state);
    adapted.keySet().retainAll(training.inner().adaptation().adapted(network, state.keySet()));
    state.putAll(training.statistics().init(state, network.buffers()));
    Map<String, PlainArray> own =
        algorithm.init(
            new Start(
                adapted, network, training.inner().steps(), training.inner().adaptation(), seed));
    // Sorted, since the order of a user's map may change from one JVM to the next.
    for (String name : own.keySet().stream().sorted().toList()) {
      if (!name.contains("/") || state.put(name, own.get(name)) != null) {
        throw new InputException(
            "The algorithm's state \"%s\" needs a name of its own with a slash, such as mine/%s."
                .formatted(name, name));
      }
    }
    return state;
  }

  private record Start(
      Map<String, PlainArray> adapted, Network network, int steps, Adaptation adaptation, long seed)
      implements Algorithm.Setup {}

  @Override
  public Set<String> frozen() {
    Set<String> frozen = new HashSet<>(training.network().frozen());
    frozen.addAll(averaged);
    return frozen;
  }

  @Override
  public Set<String> averaged() {
    return averaged;
  }

  @Override
  public Update step(Parameters state, MicroBatch batch) {
    return Tape.using(engine, () -> sum(state, batch));
  }

  private Update sum(Parameters state, MicroBatch batch) {
    NDManager owner = state.tensors().get(0).getManager();
    Set<String> frozen = frozen();
    List<String> learned = state.names().stream().filter(n -> !frozen.contains(n)).toList();
    List<String> summed =
        state.names().stream().filter(n -> !frozen.contains(n) || averaged.contains(n)).toList();
    List<QueryPass> passes = new ArrayList<>();
    NDList sum = new NDList();
    for (Task task : batch.tasks()) {
      long seed = batch.key(passes.size());
      try (GraphEpisode episode =
              new GraphEpisode(
                  training.forTask(task), state, learned, task, batch.iteration(), seed);
          NDList earlier = sum) {
        NDList terms =
            episode.terms(
                training.recomputes()
                    ? Recomputation.metaGradient(episode)
                    : algorithm.metaGradient(episode),
                summed);
        sum = Tensors.accumulate(owner, earlier, terms);
        passes.add(episode.logged(owner));
      }
    }
    return new Update(Parameters.of(summed, sum), QueryPass.fetch(passes));
  }

  @Override
  public List<List<Outcome>> evaluate(Parameters state, MicroBatch batch, boolean everyStep) {
    return Tape.using(engine, () -> test(state, batch, everyStep));
  }

  private List<List<Outcome>> test(Parameters state, MicroBatch batch, boolean everyStep) {
    NDManager owner = state.tensors().get(0).getManager();
    List<List<QueryPass>> results = new ArrayList<>();
    for (Task task : batch.tasks()) {
      List<QueryPass> passes = new ArrayList<>();
      BiConsumer<TestEpisode, TaskModel> judge =
          (episode, model) -> passes.add(judge(owner, episode.answer(model, task.queryX()), task));
      try (TestEpisode episode =
          new TestEpisode(
              testing.forTask(task),
              state,
              task.supportX(),
              task.supportY(),
              everyStep ? judge : (unused, model) -> {})) {
        judge.accept(episode, algorithm.adapt(episode));
      }
      results.add(passes);
    }
    return QueryPass.fetchByTask(results);
  }

  private static QueryPass judge(NDManager owner, NDArray outputs, Task task) {
    try (NDArray loss = Targets.loss(outputs, task.queryY(), 0)) {
      return QueryPass.of(owner, loss, outputs, task.queryY());
    }
  }

  @Override
  public Classifier adapt(Parameters state, PlainArray supportX, PlainArray labels) {
    InnerSettings inner = testing.inner();
    TappedNetwork network = new TappedNetwork(testing.network());
    EpisodeSetup alone =
        testing.forTesting(
            // A body's outputs are features, which have nothing to do with the ways.
            testing.network() instanceof Body || !Targets.areLabels(labels)
                ? network
                : new FirstOutputs(network, Targets.classes(labels)),
            new InnerSettings(inner.adaptation(), inner.steps(), true, 0),
            testing.running());
    TestEpisode episode = new TestEpisode(alone, state, supportX, labels, (unused, model) -> {});
    try {
      return Tape.using(
          engine, () -> new AdaptedModel(episode, network, algorithm.adapt(episode), engine));
    } catch (RuntimeException e) {
      episode.close();
      throw e;
    }
  }
}
