/**
 * The built-in methods. Each is one file on the public API, so a copy of it works as a plugin, and
 * its {@code SPEC} can be {@link org.maml4j.spec.MethodSpec#wrap wrapped}.
 */
package org.maml4j.algorithms;
