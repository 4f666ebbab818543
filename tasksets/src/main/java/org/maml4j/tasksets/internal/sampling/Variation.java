package org.maml4j.tasksets.internal.sampling;

import java.util.Set;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;

/**
 * What varies from task to task.
 *
 * @param ways whose own number is that of training
 * @param shots whose own number is that of validation and testing
 * @param dirichlet the concentration of the queries' shares; 0 for equal shares
 * @param withinParent the splits whose tasks keep to one parent class
 */
public record Variation(
    Fewest ways, Fewest shots, double dirichlet, boolean metaDataset, Set<Split> withinParent) {
  /** Nothing. */
  public static final Variation NONE =
      new Variation(new Fewest(0, 0), new Fewest(0, 0), 0, false, Set.of());

  /**
   * The lower end of a range, or 0 where none was set.
   *
   * @param own replaces the other number in some splits
   */
  public record Fewest(int both, int own) {
    /** Sets it for all splits that have none of their own. */
    public Fewest both(int fewest) {
      return new Fewest(fewest, own);
    }

    /** Sets it for the splits that may differ. */
    public Fewest own(int fewest) {
      return new Fewest(both, fewest);
    }

    int below(int most, boolean ownSplit) {
      return ownSplit && own > 0 ? own : both > 0 ? both : most;
    }
  }

  /** Refuses two rules for one number. */
  public Variation {
    if (metaDataset && (dirichlet > 0 || !shots.equals(new Fewest(0, 0)))) {
      throw new InputException(
          "Meta-Dataset's sampler draws the shots and queries itself. Leave it out, or the range of"
              + " shots and the Dirichlet queries.");
    }
  }

  /** Tells whether shares can be drawn at this concentration. Far below, all of them underflow. */
  public static boolean isConcentration(double value) {
    return value >= 0.01 && value <= 1e6;
  }
}
