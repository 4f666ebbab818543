package org.maml4j.internal.episodes;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.maml4j.Context;
import org.maml4j.Parameters;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Tensors;

/** An episode in which the state is constant, and which knows nothing of the queries. */
final class TestEpisode extends BaseEpisode {
  private final Parameters state;
  private final BiConsumer<TestEpisode, TaskModel> reports;
  private @Nullable Features latest;

  /** The same queries come back after each inner step. */
  private record Features(PlainArray of, NDArray values) {}

  TestEpisode(
      EpisodeSetup stage,
      Parameters state,
      PlainArray supportX,
      PlainArray supportY,
      BiConsumer<TestEpisode, TaskModel> reports) {
    super(stage, state, supportX, supportY);
    this.state = Parameters.of(state.names(), Autograd.constants(manager, state.tensors()));
    this.reports = reports;
  }

  @Override
  Parameters state() {
    return state;
  }

  @Override
  Context nextContext() {
    return Context.testing();
  }

  @Override
  Parameters forQueries(NDManager owner, Parameters weights) {
    return Parameters.of(weights.names(), Autograd.constants(owner, weights.tensors()));
  }

  @Override
  public NDArray features(PlainArray x) {
    if (latest == null || !latest.of().equals(x)) {
      latest = new Features(x, super.features(x));
    }
    return Tensors.share(manager, latest.values());
  }

  /** Drops the latest features, which a scope may have closed. */
  void forget() {
    latest = null;
  }

  @Override
  public void report(TaskModel model) {
    reports.accept(this, model);
  }
}
