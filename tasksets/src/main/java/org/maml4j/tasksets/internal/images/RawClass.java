package org.maml4j.tasksets.internal.images;

import org.jspecify.annotations.Nullable;
import org.maml4j.tasksets.Split;

/**
 * A class whose images are yet to be decoded.
 *
 * @param split null, for every class, if the data names no splits
 * @param parent its superclass, if the data names one
 */
public record RawClass(String name, @Nullable Split split, int images, @Nullable String parent) {
  /** Takes a class without a superclass. */
  public RawClass(String name, @Nullable Split split, int images) {
    this(name, split, images, null);
  }

  /** Returns the same class under another superclass, or under none. */
  public RawClass under(@Nullable String other) {
    return new RawClass(name, split, images, other);
  }
}
