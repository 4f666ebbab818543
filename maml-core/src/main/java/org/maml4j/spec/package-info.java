/** Declarations of methods and networks: all that a run needs to know of one, in one value. */
package org.maml4j.spec;
