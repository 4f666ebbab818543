package org.maml4j.internal.blocks;

import ai.djl.nn.Block;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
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

  /**
   * Returns the class of one of DJL's lambdas, and what it has captured. Anything else stands for
   * itself.
   */
  static List<Object> closure(Object value) {
    Class<?> type = value.getClass();
    if (!type.isSynthetic() || !type.getPackageName().startsWith("ai.djl.nn")) {
      return List.of(value);
    }
    List<Object> parts = new ArrayList<>(List.of(type));
    for (Field field : type.getDeclaredFields()) {
      Object captured = field.trySetAccessible() ? read(value, field) : value;
      parts.addAll(
          captured instanceof Function<?, ?> && field.canAccess(value)
              ? closure(captured)
              : Collections.singletonList(captured));
    }
    return parts;
  }

  private static Object read(Object owner, Field field) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new OtherDjlError(e);
    }
  }
}
