/**
 * Meta reinforcement learning: an {@link org.maml4j.rl.Environment} is a family of tasks, a {@link
 * org.maml4j.rl.Policy} is a network for a learner, and {@link org.maml4j.rl.Rollouts} give losses.
 */
package org.maml4j.rl;
