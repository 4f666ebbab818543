package org.maml4j.internal.episodes;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;
import org.maml4j.internal.layers.Operation;

/**
 * An adapted classifier as plain numbers: a body of built-in layers, and then {@code f × weight +
 * bias} of its features. The logits are right up to a term that all classes share.
 *
 * @param weights the body's, in which a norm is {@code x × NAME.weight + NAME.bias}
 * @param centre if not null, the features are less this and scaled to the length 1
 * @param weight {@code [feature, class]}
 */
public record ClosedForm(
    List<Operation> body,
    Map<String, PlainArray> weights,
    @Nullable PlainArray centre,
    PlainArray weight,
    PlainArray bias) {}
