package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.Algorithm;
import org.maml4j.Context;
import org.maml4j.Episode;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.TaskModel;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.batches.Update;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Script;
import org.maml4j.internal.torch.Tensors;

/**
 * Linear evaluation (Chen et al., 2020): ordinary supervised training of a classifier on frozen
 * features. Each task is one example, and a micro-batch is one matrix product.
 */
public record Probe(Network network) implements Algorithm, BatchAlgorithm {
  private static final Script SCRIPT =
      Script.of(
          """
          def losses(logits: Tensor, labels: Tensor) -> Tensor:
            return torch.cross_entropy_loss(logits, labels, None, 0, -100, 0.0)
          """);

  private record Pass(NDArray losses, List<Outcome> outcomes) {}

  @Override
  public TaskModel adapt(Episode episode) {
    return episode.model(episode.learner());
  }

  @Override
  public Map<String, PlainArray> init(long seed) {
    return network.init(seed);
  }

  @Override
  public Set<String> frozen() {
    return Set.of();
  }

  @Override
  public Update step(Parameters state, MicroBatch batch) {
    NDManager owner = state.tensors().get(0).getManager();

    NDList leaves = Autograd.leaves(owner, state.tensors());
    Pass pass = forward(Parameters.of(state.names(), leaves), batch.tasks());
    NDList sum = Autograd.of(owner, pass.losses().sum(), leaves, Autograd.Graph.FREE).values();
    return new Update(Parameters.of(state.names(), sum), pass.outcomes());
  }

  @Override
  public List<List<Outcome>> evaluate(Parameters state, MicroBatch batch, boolean everyStep) {
    return forward(state, batch.tasks()).outcomes().stream().map(List::of).toList();
  }

  private Pass forward(Parameters weights, List<Task> examples) {
    NDArray like = weights.tensors().get(0);
    NDManager owner = like.getManager();
    NDArray x = stack(owner, examples.stream().map(Task::queryX).toList(), like.getDataType());
    NDArray y = stack(owner, examples.stream().map(Task::queryY).toList(), DataType.INT64);
    NDArray logits = network.forward(weights, x, Context.testing()); // [example, class]
    NDArray losses = SCRIPT.call(owner, "losses", logits, y).head(); // [example]
    return new Pass(losses, outcomes(examples, PlainArray.of(logits), PlainArray.of(losses)));
  }

  private static NDArray stack(NDManager owner, List<PlainArray> rows, DataType type) {
    return Tensors.interleave(owner, List.of(rows), type).squeeze(0);
  }

  private static List<Outcome> outcomes(List<Task> examples, PlainArray logits, PlainArray losses) {
    long classes = logits.shape().tail();
    List<Outcome> outcomes = new ArrayList<>();
    for (double loss : losses.toDoubles()) {
      byte[] row = new byte[(int) classes * logits.type().getNumOfBytes()];
      logits.bytes().get(outcomes.size() * row.length, row);
      PlainArray label = examples.get(outcomes.size()).queryY();
      outcomes.add(new Outcome(loss, PlainArray.wrap(row, logits.type(), 1, classes), label));
    }
    return outcomes;
  }

  @Override
  public Classifier adapt(Parameters state, PlainArray supportX, PlainArray labels) {
    throw new InputException("A probe knows only its own classes. Adapt a run on images instead.");
  }
}
