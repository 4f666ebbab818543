package org.maml4j.internal.batches;

import java.util.List;
import org.maml4j.Parameters;

/**
 * What a micro-batch contributes to a meta-step.
 *
 * @param gradient the sum over its tasks
 * @param outcomes one for each task, in order
 */
public record Update(Parameters gradient, List<Outcome> outcomes) {}
