package org.maml4j.internal.blocks;

import ai.djl.ndarray.NDManager;
import org.maml4j.Context;
import org.maml4j.Parameters;

/**
 * One run through a body or a head.
 *
 * @param manager owns all that the run makes
 */
record BlockCall(NDManager manager, Parameters parameters, Context context, long examples) {}
