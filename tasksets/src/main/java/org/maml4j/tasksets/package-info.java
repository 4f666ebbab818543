/** Data sets, their splits by class, and the few-shot tasks drawn from them. */
package org.maml4j.tasksets;
