/**
 * Everything that the command line does, as calls: start at {@link
 * org.maml4j.experiments.Experiments}.
 */
package org.maml4j.experiments;
