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

  /** Whether it has norms, all of which keep their stored statistics. */
  private final boolean keepsStatistics;

  /** The norms whose stored statistics are lost, since the one flag serves others too. */
  private final List<Part> overruled;

  private final boolean normalizes;
  private final boolean losesDropout;
  private final boolean randomInTraining;
  private final boolean randomInTesting;

  /** Learns from a trial where the block is random, since it need not list its dropout. */
  CustomBlockStage(
      Part part, BlockWeights inventory, StoredStatistics stored, BlockCall trial, NDList inputs) {
    this.part = part;
    this.inventory = inventory;
    List<Part> norms = part.tree().filter(CustomBlockStage::isNorm).toList();
    normalizes = !norms.stream().allMatch(stored::keeps);
    keepsStatistics = !normalizes && !norms.isEmpty();
    overruled = normalizes ? norms.stream().filter(stored::keeps).toList() : List.of();
    dropouts = new Dropouts(part.block());
    boolean random = GlobalGenerator.isUsedBy(() -> run(trial, inputs, true));
    randomInTraining = random && !keepsStatistics;
    losesDropout = random && keepsStatistics;
    randomInTesting = GlobalGenerator.isUsedBy(() -> test(trial, inputs));
    if (normalizes && randomInTesting) {
      throw new InputException(
          ("The block %s runs batch norm and draws random numbers in its own code, so testing"
                  + " cannot have batch statistics without that noise. Use Dropout blocks for it.")
              .formatted(part));
    }
  }

  private static boolean isNorm(Part part) {
    return part.block().getDirectParameters().values().stream().anyMatch(BlockWeights::isBuffer);
  }

  /** Tells whether it needs each batch's own statistics. */
  boolean normalizes() {
    return normalizes;
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (!overruled.isEmpty()) {
      warnings.add(
          ("The stored mean and variance of the frozen %s are not used, since %s runs it together"
                  + " with norms that measure their own. %s, or freeze them all.")
              .formatted(overruled.get(0), part, REBUILD));
    }
    if (losesDropout) {
      warnings.add(
          ("The block %s always runs as in inference, so that its frozen norms keep their stored"
                  + " statistics. That turns its dropout off. %s to have both.")
              .formatted(part, REBUILD));
    }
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
        pass.context().isTraining() && !keepsStatistics
            ? () -> run(pass, inputs, true)
            : () -> test(pass, inputs);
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
