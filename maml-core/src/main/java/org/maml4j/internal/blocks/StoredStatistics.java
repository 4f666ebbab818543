package org.maml4j.internal.blocks;

import ai.djl.nn.Block;
import ai.djl.nn.norm.BatchNorm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.maml4j.internal.torch.DjlMember;

/**
 * The norms that came with a mean and variance of their own, as pretrained ones do. One that is
 * frozen keeps to them, in training and in testing.
 */
final class StoredStatistics {
  private final BlockWeights inventory;
  private final Set<String> frozen;
  private final Set<Block> kept = new HashSet<>();
  private final List<Part> unused = new ArrayList<>();

  StoredStatistics(List<Part> roots, BlockWeights inventory, Set<String> frozen) {
    this.inventory = inventory;
    this.frozen = frozen;
    visit(roots);
  }

  private void visit(List<Part> siblings) {
    for (Part part : siblings) {
      Block block = part.block();
      if (block.getDirectParameters().values().stream().anyMatch(inventory::isMeasured)) {
        // A norm that has nothing to learn cannot itself be frozen, so its neighbours decide.
        if (isFrozen(canLearn(block) ? List.of(part) : siblings)) {
          kept.add(block);
        } else {
          unused.add(part);
        }
      }
      visit(part.children());
    }
  }

  private static boolean canLearn(Block block) {
    return block instanceof BatchNorm
        ? DjlMember.NORM_SCALES.<Boolean>read(block) || DjlMember.NORM_CENTERS.<Boolean>read(block)
        : !block.getParameters().values().stream().allMatch(BlockWeights::isBuffer);
  }

  private boolean isFrozen(List<Part> parts) {
    return parts.stream()
        .flatMap(part -> part.block().getParameters().values().stream())
        .filter(parameter -> !BlockWeights.isBuffer(parameter))
        .allMatch(parameter -> frozen.contains(inventory.name(parameter)));
  }

  /** Tells whether a norm is to use its stored statistics. */
  boolean keeps(Part norm) {
    return kept.contains(norm.block());
  }

  List<String> warnings() {
    return unused.isEmpty()
        ? List.of()
        : List.of(
            ("The stored mean and variance of %s%s are not used: a norm that is not frozen measures"
                    + " its own. To keep them, freeze it with freezeParameters(true) or"
                    + " Network.freeze.")
                .formatted(
                    unused.get(0),
                    unused.size() == 1 ? "" : " and of %d more".formatted(unused.size() - 1)));
  }
}
