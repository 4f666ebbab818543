package org.maml4j.spec;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.maml4j.InputException;

/**
 * What the declarations of methods, networks and data sets share: a name, traits, options and
 * defaults. A spec never changes; each method returns a changed copy.
 *
 * @param <S> the kind of spec
 */
public abstract class Spec<S extends Spec<S>> implements Cloneable {
  private String name;
  private List<Trait> traits = List.of();
  private List<Hyperparameter<?>> options = List.of();
  private Map<String, ConditionalDefault> defaults = Map.of();

  /** Starts with a name in lower case, by which a run picks the thing. */
  protected Spec(String name) {
    this.name = name;
  }

  @SuppressWarnings("unchecked") // A clone has the class of its original.
  final S copy() {
    try {
      return (S) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** Gives it another name, as a variant needs. */
  public final S named(String name) {
    S copy = copy();
    ((Spec<S>) copy).name = name;
    return copy;
  }

  /** Adds traits. */
  public final S with(Trait... more) {
    String kind =
        this instanceof MethodSpec ? "method" : this instanceof ModelSpec ? "network" : "data set";
    for (Trait trait : more) {
      if (!trait.subject().equals(kind)) {
        throw new InputException(
            "%s is a %s, but %s is a trait of a %s. Leave it out."
                .formatted(name, kind, trait, trait.subject()));
      }
    }
    S copy = copy();
    ((Spec<S>) copy).traits = Stream.concat(traits.stream(), Stream.of(more)).toList();
    return copy;
  }

  /** Adds an option of its own: {@code --NAME} for a built-in, {@code --set NAME=…} otherwise. */
  public final S option(Hyperparameter<?> option) {
    S copy = copy();
    ((Spec<S>) copy).options = Stream.concat(options.stream(), Stream.of(option)).toList();
    return copy;
  }

  /**
   * Changes the default of one of the run's options, such as {@code fast-lr}. A method's wish comes
   * before a data set's, and that before a network's.
   */
  public final S prefer(String option, Object value) {
    return prefer(option, value, When.ALWAYS);
  }

  /** Changes a default in some runs only. */
  public final S prefer(String option, Object value, When when) {
    Map<String, ConditionalDefault> all = new LinkedHashMap<>(defaults);
    all.put(option, new ConditionalDefault(value, when));
    S copy = copy();
    ((Spec<S>) copy).defaults = Collections.unmodifiableMap(all);
    return copy;
  }

  /** Returns the name. */
  public final String name() {
    return name;
  }

  /** Tells whether it has a trait. */
  public final boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** Returns its own options. */
  public final List<Hyperparameter<?>> options() {
    return options;
  }

  /** Returns the defaults that it prefers, by option. */
  public final Map<String, ConditionalDefault> defaults() {
    return defaults;
  }

  @Override
  public final String toString() {
    return name;
  }
}
