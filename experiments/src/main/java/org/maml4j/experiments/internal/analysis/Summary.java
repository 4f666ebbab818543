package org.maml4j.experiments.internal.analysis;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A result, as lines for people and as JSON's maps and lists for scripts. */
public record Summary(List<String> lines, Map<String, @Nullable Object> json) {}
