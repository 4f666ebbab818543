package org.maml4j.tasksets.internal.images;

import org.jspecify.annotations.Nullable;
import org.maml4j.tasksets.Split;

/**
 * A class whose images are yet to be decoded.
 *
 * @param split null, for every class, if the data names no splits
 */
public record RawClass(String name, @Nullable Split split, int images) {}
