/** The built-in layers, from which {@link org.maml4j.layers.Layers} composes a network. */
package org.maml4j.layers;
