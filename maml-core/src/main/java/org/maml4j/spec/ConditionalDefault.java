package org.maml4j.spec;

/** A value that a spec prefers for an option of the run, and in which runs. */
public record ConditionalDefault(Object value, When when) {}
