package org.maml4j.internal.blocks;

import ai.djl.nn.Block;
import ai.djl.nn.norm.Dropout;
import ai.djl.nn.recurrent.RecurrentBlock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.maml4j.internal.torch.DjlMember;

/** The dropout rates within a block, which can be set to zero while its training flag is on. */
final class Dropouts {
  private final List<Rate> rates = new ArrayList<>();

  private record Rate(Block block, DjlMember field) {
    Object replace(Object value) {
      return field.replace(block, value);
    }
  }

  Dropouts(Block block) {
    collect(block, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private void collect(Block block, Set<Block> seen) {
    if (!seen.add(block)) {
      return;
    }
    if (block instanceof Dropout) {
      rates.add(new Rate(block, DjlMember.DROPOUT_RATE));
    } else if (block instanceof RecurrentBlock) {
      rates.add(new Rate(block, DjlMember.RECURRENT_DROPOUT));
    }
    block.getChildren().values().forEach(child -> collect(child, seen));
    // A Dropout has no parameters, so even DJL's own blocks do not always list it as a child.
    BlockClasses.blocksInFields(block).forEach(child -> collect(child, seen));
  }

  /** Does some work without dropout. The caller holds the global generator, as all passes do. */
  <T> T without(Supplier<T> work) {
    List<Object> previous = new ArrayList<>();
    rates.forEach(rate -> previous.add(rate.replace(0f)));
    try {
      return work.get();
    } finally {
      for (int i = 0; i < previous.size(); i++) {
        rates.get(i).replace(previous.get(i));
      }
    }
  }
}
