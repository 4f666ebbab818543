package org.maml4j.experiments.internal.checks;

import java.util.Optional;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.internal.Wrapper;
import org.maml4j.internal.blocks.BlockNetwork;
import org.maml4j.internal.episodes.Body;

/** Refuses a run, before it starts, that would ask a network for statistics that it cannot use. */
public final class StatisticsCheck {
  private StatisticsCheck() {}

  /** Refuses a norm mode that the network cannot serve. */
  public static void require(RunSpec run, Network network) {
    if (!(Wrapper.innermost(network) instanceof BlockNetwork blocks)) {
      return;
    }
    Optional<String> block = blocks.boundToBatch(!(network instanceof Body));
    if (block.isEmpty()) {
      return;
    }
    if (run.model().statistics() == RunSpec.Statistics.TRACKED && !network.norms().isEmpty()) {
      throw refusal(
          block.get(),
          "the running statistics that %s keeps".formatted(run.method().spec()),
          "another --algorithm");
    } else if (run.method().training().inductive()) {
      throw refusal(block.get(), "inductive statistics", "--norm transductive");
    } else if (run.method().running() && !run.periods().judgedSplits().isEmpty()) {
      throw refusal(block.get(), "running statistics", "--norm transductive");
    }
  }

  private static InputException refusal(String block, String statistics, String otherwise) {
    return new InputException(
        ("The block %s runs batch norm in its own code, so it cannot use %s. Build it from"
                + " SequentialBlock and ParallelBlock, or give %s.")
            .formatted(block, statistics, otherwise));
  }
}
