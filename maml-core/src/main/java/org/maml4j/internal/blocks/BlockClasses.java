package org.maml4j.internal.blocks;

import ai.djl.nn.Block;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.maml4j.internal.OtherDjlError;

/** What a block's Java class tells about it. */
final class BlockClasses {
  private BlockClasses() {}

  /** Tells whether a block is of a class, or of a subclass that computes the same. */
  static boolean computesAs(Class<? extends Block> type, Block block) {
    if (!type.isInstance(block)) {
      return false;
    }
    for (Class<?> own = block.getClass(); !own.equals(type); own = own.getSuperclass()) {
      if (Arrays.stream(own.getDeclaredMethods())
          .anyMatch(method -> method.getName().matches("forward(Internal)?"))) {
        return false;
      }
    }
    return true;
  }

  /** Returns the blocks that a block's fields refer to. */
  static List<Block> blocksInFields(Block block) {
    List<Block> found = new ArrayList<>();
    for (Class<?> type = block.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (Block.class.isAssignableFrom(field.getType())
            && field.trySetAccessible()
            && read(block, field) instanceof Block held) {
          found.add(held);
        }
      }
    }
    return found;
  }

  private static Object read(Block block, Field field) {
    try {
      return field.get(block);
    } catch (IllegalAccessException e) {
      throw new OtherDjlError(e);
    }
  }
}
