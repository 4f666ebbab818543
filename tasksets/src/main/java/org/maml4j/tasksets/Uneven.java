package org.maml4j.tasksets;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.tasksets.internal.sampling.Variation;

/**
 * How tasks differ from N ways of K shots each. The builder's ways and shots are then the most that
 * a task has. A value never changes: each method returns a new one.
 *
 * <pre>{@code
 * Uneven uneven = Uneven.NONE.waysFrom(5).shotsFrom(1);
 * Tasksets tasks = Tasksets.omniglot().ways(20).shots(10).uneven(uneven).open();
 * }</pre>
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden on methods.
public final class Uneven {
  /** In nothing. */
  public static final Uneven NONE = new Uneven(Variation.NONE);

  private final Variation variation;

  private Uneven(Variation variation) {
    this.variation = variation;
  }

  /** Draws each task's ways uniformly, from this many, at least 2, up to the builder's. */
  public Uneven waysFrom(int fewest) {
    return withWays(variation.ways().both(atLeast(2, "ways", fewest)));
  }

  /** Sets the fewest ways of a training task: as in the other splits by default. */
  public Uneven trainWaysFrom(int fewest) {
    return withWays(variation.ways().own(atLeast(2, "ways", fewest)));
  }

  /** Draws each class's shots uniformly, from this many up to the builder's. */
  public Uneven shotsFrom(int fewest) {
    return withShots(variation.shots().both(atLeast(1, "shots", fewest)));
  }

  /** Sets the fewest shots in validation and test tasks: as in training by default. */
  public Uneven testShotsFrom(int fewest) {
    return withShots(variation.shots().own(atLeast(1, "shots", fewest)));
  }

  /**
   * Shares a task's ways × queries among its classes by a symmetric Dirichlet distribution
   * (Veilleux et al., 2021, who take 2). A class may get none, or all.
   *
   * @param concentration from 0.01 to 1000000; the lower, the less even
   */
  public Uneven dirichletQueries(double concentration) {
    if (!Variation.isConcentration(concentration)) {
      throw new InputException(
          "--dirichlet-queries is %s, but must be from 0.01 to 1000000.".formatted(concentration));
    }
    Variation v = variation;
    return new Uneven(
        new Variation(v.ways(), v.shots(), concentration, v.metaDataset(), v.withinParent()));
  }

  /**
   * Draws shots and queries from the classes' sizes as Meta-Dataset does (Triantafillou et al.,
   * 2020), in place of the builder's. No task has more ways than its split has classes. The paper
   * has {@code ways(50)} and {@code waysFrom(5)}.
   */
  public Uneven metaDataset() {
    Variation v = variation;
    return new Uneven(new Variation(v.ways(), v.shots(), v.dirichlet(), true, v.withinParent()));
  }

  /**
   * Takes a task's classes from one parent class, such as an alphabet, drawn uniformly from those
   * that have the fewest ways. No task has more ways than its parent has classes.
   */
  public Uneven withinParent() {
    return within(Set.of(Split.values()));
  }

  /** Does so in training, and leaves validation and test tasks as they are. */
  public Uneven trainWithinParent() {
    return variation.withinParent().isEmpty() ? within(Set.of(Split.TRAIN)) : this;
  }

  private Uneven within(Set<Split> splits) {
    Variation v = variation;
    return new Uneven(new Variation(v.ways(), v.shots(), v.dirichlet(), v.metaDataset(), splits));
  }

  /**
   * Returns what was set.
   *
   * @hidden serves the samplers, and may change
   */
  public Variation variation() {
    return variation;
  }

  private Uneven withWays(Variation.Fewest ways) {
    Variation v = variation;
    return new Uneven(
        new Variation(ways, v.shots(), v.dirichlet(), v.metaDataset(), v.withinParent()));
  }

  private Uneven withShots(Variation.Fewest shots) {
    Variation v = variation;
    return new Uneven(
        new Variation(v.ways(), shots, v.dirichlet(), v.metaDataset(), v.withinParent()));
  }

  private static int atLeast(int least, String what, int fewest) {
    if (fewest < least) {
      throw new InputException(
          "The fewest %s are %s, but must be at least %s.".formatted(what, fewest, least));
    }
    return fewest;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Uneven that && variation.equals(that.variation);
  }

  @Override
  public int hashCode() {
    return variation.hashCode();
  }

  @Override
  public String toString() {
    return "Uneven[" + variation + "]";
  }
}
