/**
 * Tables, comparisons, sweeps and reports of runs: start at {@link
 * org.maml4j.experiments.analysis.Analysis}.
 */
package org.maml4j.experiments.analysis;
