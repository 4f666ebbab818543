/** A user's own algorithms, networks and data sets, which runs find by name. */
package org.maml4j.experiments.plugin;
