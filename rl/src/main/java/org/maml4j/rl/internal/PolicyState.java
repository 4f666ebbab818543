package org.maml4j.rl.internal;

import ai.djl.Device;
import ai.djl.ndarray.NDManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.maml4j.DivergedException;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.outer.Clipping;
import org.maml4j.internal.outer.Descent;
import org.maml4j.internal.outer.MetaState;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Weights;
import org.maml4j.rl.PolicyBatch;

/**
 * A policy's weights, and the question that its outer step is asking of the tasks. The question
 * travels among the weights, so an executor sums its answers as it would sum gradients.
 */
final class PolicyState implements MetaState {
  private static final String PLAYED_BY = "question/played_by";
  private static final String VECTOR = "question/vector";
  private static final String STEPS = "steps/optimizer";

  /** An answer has the loss and the divergence, then any gradient. */
  private static final int FIGURES = 2;

  private final PolicyComputation computation;
  private final FlatWeights flat;
  private double[] weights;

  /** Set while an outer step asks further questions. */
  private double @Nullable [] playedBy;

  /** Asks for a Fisher product; if empty, for the figures alone; if null, for the gradient. */
  private double @Nullable [] vector;

  private Map<String, PlainArray> slots = Map.of();
  private long steps;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Answer(double[] values) implements Gradient {
    @Override
    public void add(Gradient next) {
      Arrays.setAll(values, i -> values[i] + ((Answer) next).values[i]);
    }

    @Override
    public PlainArray toPlain() {
      return PlainArray.of(values, values.length);
    }

    @Override
    public void close() {}
  }

  PolicyState(PolicyComputation computation, Map<String, PlainArray> values) {
    Map<String, PlainArray> own = new LinkedHashMap<>(values);
    this.computation = computation;
    this.flat = computation.trials.flat();
    this.playedBy =
        Optional.ofNullable(own.remove(PLAYED_BY)).map(PlainArray::toDoubles).orElse(null);
    this.vector = Optional.ofNullable(own.remove(VECTOR)).map(PlainArray::toDoubles).orElse(null);
    this.weights = flat.join(own);
  }

  @Override
  public Part step(MicroBatch batch, int worker) {
    double rate = computation.training.rate();
    List<Answer> answers = new ArrayList<>();
    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < batch.tasks().size(); i++) {
      List<Trials.Stage> stages =
          computation.stages(playedBy == null ? weights : playedBy, batch, i);
      answers.add(
          new Answer(
              vector != null && vector.length > 0
                  ? computation.trials.fisherProduct(stages, vector, rate)
                  : computation.trials.judge(stages, weights, rate, vector == null)));
      outcomes.add(Outcome.ofReturn(stages.get(stages.size() - 1).rollouts().meanReturn()));
    }
    answers.stream().skip(1).forEach(answers.get(0)::add);
    return new Part(answers.get(0), outcomes);
  }

  @Override
  public List<List<Outcome>> evaluate(MicroBatch batch, int worker, boolean everyStep) {
    Map<String, PlainArray> values = flat.split(weights);
    List<List<Outcome>> all = new ArrayList<>();
    for (Task task : batch.tasks()) {
      List<Outcome> outcomes =
          computation.test(values, task).stream()
              .map(each -> Outcome.ofReturn(each.meanReturn()))
              .toList();
      all.add(outcomes.subList(everyStep ? 0 : outcomes.size() - 1, outcomes.size()));
    }
    return all;
  }

  @Override
  public Gradient upload(PlainArray sum) {
    return new Answer(sum.toDoubles());
  }

  @Override
  public double descend(
      Gradient sum,
      Supplier<Gradient> again,
      int count,
      long iteration,
      double rate,
      Clipping clipping) {
    double[] start = weights;
    Questions questions = new Questions(sum, again, count, rate, clipping);
    double norm = Math.sqrt(Arrays.stream(questions.gradient()).map(x -> x * x).sum());
    if (!Double.isFinite(norm)) {
      throw new DivergedException(
          "The meta-gradient stopped being finite at iteration %d, so that step was not taken. Lower --fast-lr."
              .formatted(iteration + 1));
    }
    playedBy = start;
    try {
      computation.trials.method().update(questions);
      return norm;
    } finally {
      playedBy = null;
      vector = null;
    }
  }

  /** One outer step's view of its tasks. */
  private final class Questions implements PolicyBatch {
    private final Supplier<Gradient> again;
    private final int count;
    private final double rate;
    private final Clipping clipping;

    /** The latest answer at the current weights. */
    private double[] known;

    Questions(Gradient first, Supplier<Gradient> again, int count, double rate, Clipping clipping) {
      this.again = again;
      this.count = count;
      this.rate = rate;
      this.clipping = clipping;
      this.known = mean(first);
    }

    private double[] mean(Gradient sum) {
      return Arrays.stream(((Answer) sum).values()).map(x -> x / count).toArray();
    }

    private double[] ask(double @Nullable [] question) {
      vector = question;
      return mean(again.get());
    }

    private double[] fitting(double[] given) {
      if (given.length != weights.length) {
        throw new InputException(
            "The method gave a vector of %d numbers, but the policy has %d weights."
                .formatted(given.length, weights.length));
      }
      return given;
    }

    @Override
    public double[] weights() {
      return weights.clone();
    }

    @Override
    public void moveTo(double[] next) {
      weights = flat.rounded(fitting(next));
      known = new double[0];
    }

    @Override
    public double[] gradient() {
      known = known.length > FIGURES ? known : ask(null);
      return Arrays.copyOfRange(known, FIGURES, known.length);
    }

    @Override
    public Check check() {
      known = known.length > 0 ? known : ask(new double[0]);
      return new Check(known[0], known[1]);
    }

    @Override
    public double[] fisherProduct(double[] direction) {
      return ask(fitting(direction));
    }

    @Override
    public void descend() {
      PlainArray gradient = PlainArray.of(gradient(), weights.length);
      try (Weights tensors = tensors();
          Descent descent = descent(tensors);
          NDManager scope = Torch.newManager(Device.cpu())) {
        descent.step(Tensors.upload(scope, gradient, flat.type()), 1, steps++, rate, clipping);
        slots = descent.toPlain();
        moveTo(flat.join(tensors.toPlain()));
      }
    }
  }

  private Weights tensors() {
    return new Weights(flat.split(weights), Set.of(), flat.type(), Device.cpu());
  }

  private Descent descent(Weights tensors) {
    Descent descent = new Descent(tensors, computation.optimizer);
    if (!slots.isEmpty()) {
      descent.load(slots);
    }
    return descent;
  }

  @Override
  public Map<String, PlainArray> weights() {
    Map<String, PlainArray> all = flat.split(weights);
    if (playedBy != null) {
      all.put(PLAYED_BY, PlainArray.of(playedBy, playedBy.length));
    }
    if (vector != null) {
      all.put(VECTOR, PlainArray.of(vector, vector.length));
    }
    return all;
  }

  @Override
  public void loadWeights(Map<String, PlainArray> values) {
    weights = flat.join(values);
  }

  @Override
  public Map<String, PlainArray> optimizerState() {
    Map<String, PlainArray> state = new LinkedHashMap<>(slots);
    state.put(STEPS, PlainArray.of(new long[] {steps}, 1));
    return state;
  }

  @Override
  public void loadOptimizerState(Map<String, PlainArray> state) {
    slots = new LinkedHashMap<>(state);
    PlainArray count = slots.remove(STEPS);
    if (count == null) {
      throw new InputException(
          "The optimizer's state lacks %s. Start again with --fresh.".formatted(STEPS));
    }
    steps = count.toLongs()[0];
  }

  @Override
  public void close() {}
}
