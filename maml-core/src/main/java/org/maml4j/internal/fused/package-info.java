/**
 * The fused inner loop: exact second-order meta-gradients without an autograd graph.
 *
 * <p>The inner steps {@code θ ← θ − α g} run as plain forward and backward passes. The
 * meta-gradient {@code v} starts as the query loss's gradient, then goes back through the steps
 * with {@code v ← v − α H v}. Each Hessian-vector product is the derivative of that step's two
 * passes along {@code v}, so it needs only first-order kernels. In the rules, {@code dx} is the
 * loss's gradient with respect to {@code x}, and a leading {@code t} marks a tangent: the
 * derivative along {@code v}.
 *
 * <p>Dense networks run several tasks at once, side by side: activations are {@code [example, task
 * × unit]}, so batch statistics stay within a task by themselves. Convolutional networks run one
 * task at a time, on {@code [example, height, width, channel]}.
 */
package org.maml4j.internal.fused;
