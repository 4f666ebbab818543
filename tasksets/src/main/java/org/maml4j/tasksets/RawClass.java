package org.maml4j.tasksets;

import org.jspecify.annotations.Nullable;

/**
 * A class whose images are yet to be decoded.
 *
 * @param split null, for every class, if the data names no splits
 */
record RawClass(String name, @Nullable Split split, int images) {}
