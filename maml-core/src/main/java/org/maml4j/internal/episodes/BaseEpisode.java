package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.maml4j.Adaptation;
import org.maml4j.Context;
import org.maml4j.Episode;
import org.maml4j.InputException;
import org.maml4j.Learner;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.internal.Targets;
import org.maml4j.internal.layers.InductivePass;
import org.maml4j.internal.layers.NormRule;
import org.maml4j.internal.tape.Recorder;
import org.maml4j.internal.tape.Tape;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;

/** What episodes of training and of testing do alike. */
abstract class BaseEpisode implements Episode, AutoCloseable {
  final EpisodeSetup stage;
  final NDManager manager;
  private final DataType type;
  private final PlainArray supportX;
  private final PlainArray supportY;
  private final List<Learner> learners = new ArrayList<>();
  private final Recorder recorder = new Recorder();
  private boolean autograd;
  private boolean answering;

  BaseEpisode(EpisodeSetup stage, Parameters state, PlainArray supportX, PlainArray supportY) {
    this.stage = stage;
    this.autograd = stage.inner().adaptation().isAutograd();
    this.manager = Torch.newManager(state.tensors().get(0).getDevice());
    this.type = state.tensors().get(0).getDataType();
    this.supportX = supportX;
    this.supportY = supportY;
  }

  /** Returns the whole state, as tensors of this episode. */
  abstract Parameters state();

  /** Returns the context of a new learner. */
  abstract Context nextContext();

  /** Returns the context of a pass at the weights after some steps. */
  Context passContext(int step) {
    return nextContext().afterSteps(step);
  }

  /** Returns the network's meta-parameters. */
  Parameters weights() {
    return state().select(stage.weights());
  }

  /** Lets an episode note the statistics that a rule sees. */
  NormRule noting(NormRule rule) {
    return rule;
  }

  /** Returns a model's outputs, which must not come from a transductive pass unless allowed. */
  NDArray answer(TaskModel model, PlainArray queries) {
    answering = true;
    try {
      return model.outputs(queries);
    } finally {
      answering = false;
    }
  }

  /** How a learner's own passes normalise. */
  private NormRule ofLearners() {
    NormRule byBatch = byBatch();
    return (layer, step, values) -> {
      if (answering && (stage.inner().inductive() || stage.running())) {
        throw new InputException(
            "The algorithm normalises queries in %s with their own statistics, which only --norm transductive allows, and predict does not. Use episode.model(learner) or episode.features(queries)."
                .formatted(layer));
      }
      return byBatch.source(layer, step, values);
    };
  }

  @Override
  public NDArray state(String name) {
    return state().get(name);
  }

  @Override
  public NDArray tensor(PlainArray array) {
    return Tensors.upload(manager, array, type);
  }

  @Override
  public PlainArray supportX() {
    return supportX;
  }

  @Override
  public PlainArray supportY() {
    return supportY;
  }

  @Override
  public int steps() {
    return stage.inner().steps();
  }

  @Override
  public Adaptation adaptation() {
    return stage.inner().adaptation();
  }

  @Override
  public Network network() {
    return stage.network();
  }

  @Override
  public Learner learner(Adaptation adaptation) {
    Learner learner = learnerAt(weights(), 0, adaptation);
    learners.add(learner);
    return learner;
  }

  /** Returns a learner at weights that are some steps on, which the caller closes. */
  Learner learnerAt(Parameters weights, int step, Adaptation adaptation) {
    Context context = nextContext().afterSteps(step).with(ofLearners());
    autograd |= adaptation.isAutograd();
    Adaptation how = context.isTraining() ? adaptation : adaptation.firstOrder();
    return Learner.of(network(), weights, autograd ? how.autograd() : how, context);
  }

  @Override
  public NDArray loss(NDArray outputs, PlainArray targets) {
    return Targets.loss(outputs, targets, 0);
  }

  @Override
  public NDArray supportLoss(Learner learner) {
    try (NDArray outputs = learner.forward(supportX)) {
      return loss(outputs, supportY);
    }
  }

  @Override
  public NDArray features(PlainArray x) {
    Parameters weights = weights();
    return pass(x, 0, (input, context) -> network().body(weights, input, context));
  }

  @Override
  public TaskModel model(Learner learner) {
    return model(learner, 0);
  }

  /** Returns the model of a learner that started some steps on. */
  TaskModel model(Learner learner, int earlierSteps) {
    return x -> {
      Parameters own = learner.parameters();
      try (NDManager scope = manager.newSubManager()) {
        Parameters weights = forQueries(scope, own);
        own.tensors().forEach(NDArray::close);
        return pass(
            x,
            earlierSteps + learner.steps(),
            (in, context) -> learner.network().forward(weights, in, context));
      }
    };
  }

  /** Returns a learner's weights as a pass over queries needs them. */
  abstract Parameters forQueries(NDManager owner, Parameters weights);

  /** Runs some part of the network on examples that are normalised as queries. */
  private NDArray pass(PlainArray x, int step, BiFunction<NDArray, Context, NDArray> part) {
    boolean behindSupport = stage.inner().inductive() && !stage.running() && !x.equals(supportX);
    DataType inputType = x.type() == DataType.INT64 ? x.type() : type;
    Context context = passContext(step);
    InductivePass.Part pass =
        (input, normalizer) ->
            part.apply(
                input,
                autograd ? context.with(normalizer) : recorder.over(context.with(normalizer)));
    try (NDManager scope = manager.newSubManager()) {
      NDArray input = Tensors.upload(scope, behindSupport ? supportX.concat(x) : x, inputType);
      return Tensors.share(
          manager,
          behindSupport
              ? new InductivePass(network(), pass, stage.singleValues())
                  .run(input, supportX.shape().head(), this::noting)
              : pass.apply(
                  input, stage.running() ? noting(stage.statistics().in(state())) : byBatch()));
    }
  }

  private NormRule byBatch() {
    return noting(stage.singleValues());
  }

  @Override
  public void close() {
    learners.forEach(Learner::close);
    manager.close();
    Tape.tidy();
  }
}
