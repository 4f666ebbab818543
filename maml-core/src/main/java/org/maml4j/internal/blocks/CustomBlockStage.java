package org.maml4j.internal.blocks;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.internal.torch.GlobalGenerator;
import org.maml4j.internal.torch.Tensors;

/**
 * A block that runs its own code. All that it hears of the context is DJL's one flag, which turns
 * on both dropout and batch statistics.
 */
final class CustomBlockStage implements Stage {
  private static final String REBUILD = "Build it from SequentialBlock and ParallelBlock";

  private final Part part;
  private final BlockWeights inventory;
  private final Dropouts dropouts;
  private final boolean normalizes;
  private final boolean randomInTraining;
  private final boolean randomInTesting;

  /** Learns from a trial where the block is random, since it need not list its dropout. */
  CustomBlockStage(Part part, BlockWeights inventory, BlockCall trial, NDList inputs) {
    this.part = part;
    this.inventory = inventory;
    normalizes = part.block().getParameters().values().stream().anyMatch(BlockWeights::isBuffer);
    dropouts = new Dropouts(part.block());
    randomInTraining = GlobalGenerator.isUsedBy(() -> run(trial, inputs, true));
    randomInTesting = GlobalGenerator.isUsedBy(() -> test(trial, inputs));
    if (normalizes && randomInTesting) {
      throw new InputException(
          ("The block %s runs batch norm and draws random numbers in its own code, so testing"
                  + " cannot have batch statistics without that noise. Use Dropout blocks for it.")
              .formatted(part));
    }
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (normalizes) {
      warnings.add(
          ("The block %s runs batch norm in its own code, so it has only each batch's statistics:"
               + " inductive and running ones, and so predict, will be refused. %s to have them.")
              .formatted(part, REBUILD));
    }
    if (randomInTraining) {
      warnings.add(
          ("The block %s draws from libtorch's global generator, as dropout does. Threads take"
                  + " turns in it, and results repeat only if no other code draws meanwhile. %s"
                  + " with Dropout blocks to avoid both.")
              .formatted(part, REBUILD));
    }
    if (randomInTesting) {
      warnings.add(
          "The block %s is random in testing too. Make it heed the training flag, or use Dropout."
              .formatted(part));
    }
    return warnings;
  }

  @Override
  public NDList forward(BlockCall pass, NDList inputs) {
    if (normalizes) {
      requireBatchStatistics(pass);
    }
    Supplier<NDList> work =
        pass.context().isTraining() ? () -> run(pass, inputs, true) : () -> test(pass, inputs);
    return randomInTraining || randomInTesting
        ? GlobalGenerator.seeded(pass.context().seed(part.path()), work)
        : work.get();
  }

  /** Runs with batch statistics, but without dropout. */
  private NDList test(BlockCall pass, NDList inputs) {
    return normalizes && randomInTraining
        ? dropouts.without(() -> run(pass, inputs, true))
        : run(pass, inputs, normalizes);
  }

  private NDList run(BlockCall pass, NDList inputs, boolean training) {
    try (NDManager scope = pass.manager().newSubManager()) {
      CallParameterStore store = new CallParameterStore(scope, inventory, pass.parameters());
      NDList outputs = part.block().forward(store, Tensors.share(scope, inputs), training);
      return Tensors.share(pass.manager(), outputs);
    }
  }

  private void requireBatchStatistics(BlockCall pass) {
    if (!usesBatchStatistics(pass)) {
      throw new InputException(
          ("The block %s runs batch norm in its own code, so it cannot use inductive or running"
                  + " statistics. %s, or use each batch's own statistics.")
              .formatted(part, REBUILD));
    }
  }

  /** A context does not say which statistics it uses, but shows it on a ramp of numbers. */
  private boolean usesBatchStatistics(BlockCall pass) {
    try (NDManager scope = pass.manager().newSubManager()) {
      NDArray ramp = scope.arange((float) pass.examples()).reshape(-1, 1);
      NDArray one = scope.ones(new Shape(1));
      NDArray byBatch = Context.testing().normalize(part.path(), ramp, one, one, 1);
      return pass.context().normalize(part.path(), ramp, one, one, 1).contentEquals(byBatch);
    } catch (InputException noRunningStatisticsOfThatName) {
      return false;
    }
  }
}
