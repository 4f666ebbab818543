package org.maml4j;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.maml4j.internal.Names;
import org.maml4j.optim.Optimizer;
import org.maml4j.optim.Sgd;

/**
 * How {@link Learner#adapt} changes the weights. Each method returns a changed copy.
 *
 * <pre>{@code
 * Adaptation.of(0.4).firstOrder().except("*.normalize.*")
 * }</pre>
 */
public final class Adaptation {
  private final Optimizer optimizer;
  private final boolean secondOrder;
  private final boolean allowsUnused;
  private final boolean autograd;
  private final List<String> only;
  private final List<String> except;

  private Adaptation(
      Optimizer optimizer,
      boolean secondOrder,
      boolean allowsUnused,
      boolean autograd,
      List<String> only,
      List<String> except) {
    this.optimizer = optimizer;
    this.secondOrder = secondOrder;
    this.allowsUnused = allowsUnused;
    this.autograd = autograd;
    this.only = only;
    this.except = except;
  }

  /** Plain gradient steps on every parameter, with exact second-order meta-gradients. */
  public static Adaptation of(double rate) {
    return of(Sgd.of(rate));
  }

  /** Steps of any optimizer on every parameter, with exact second-order meta-gradients. */
  public static Adaptation of(Optimizer optimizer) {
    return new Adaptation(optimizer, true, false, false, List.of(), List.of());
  }

  /** Treats each inner gradient as a constant, so that no step's weights are kept. */
  public Adaptation firstOrder() {
    return new Adaptation(optimizer, false, allowsUnused, autograd, only, except);
  }

  /**
   * Leaves alone a parameter that the loss does not depend on, instead of naming it in an error.
   */
  public Adaptation allowUnused() {
    return new Adaptation(optimizer, secondOrder, true, autograd, only, except);
  }

  /** Adapts only the parameters that match a pattern, such as {@code "classifier.*"}. */
  public Adaptation only(String... patterns) {
    return new Adaptation(
        optimizer, secondOrder, allowsUnused, autograd, List.of(patterns), except);
  }

  /** Does not adapt the parameters that match a pattern. They are still meta-learned. */
  public Adaptation except(String... patterns) {
    return new Adaptation(optimizer, secondOrder, allowsUnused, autograd, only, List.of(patterns));
  }

  /**
   * Runs the network by libtorch's autograd alone, where it would run on maml4j's own kernels. That
   * is slower, and changes only the rounding.
   */
  public Adaptation autograd() {
    return new Adaptation(optimizer, secondOrder, allowsUnused, true, only, except);
  }

  /** Tells whether {@link #autograd} has been asked for. */
  public boolean isAutograd() {
    return autograd;
  }

  /** Returns the inner optimizer. */
  public Optimizer optimizer() {
    return optimizer;
  }

  /** Tells whether meta-gradients flow through the inner gradients. */
  public boolean isSecondOrder() {
    return secondOrder;
  }

  boolean allowsUnused() {
    return allowsUnused;
  }

  /** Returns those of a network's parameters that adapt, in their order. */
  public List<String> adapted(Network network, Collection<String> names) {
    List<String> adapted = new ArrayList<>(names);
    if (!only.isEmpty()) {
      adapted.retainAll(Names.matching(only, names));
    }
    adapted.removeAll(Names.matching(except, names));
    adapted.removeAll(network.frozen());
    return adapted;
  }
}
