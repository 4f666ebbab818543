package org.maml4j.tasksets.internal.images;

import java.util.List;
import java.util.Set;
import org.maml4j.formats.internal.pictures.Normalization;
import org.maml4j.tasksets.Augmentation;
import org.maml4j.tasksets.Split;

/**
 * What happens to images between the store and a task.
 *
 * @param turns whether each class of a task gets a random quarter turn, in every split
 * @param augment holds for training tasks only
 * @param mean subtracted in every split; empty for none
 * @param deviation divides in every split; empty for none
 */
public record Treatment(
    boolean turns, Set<Augmentation> augment, List<Double> mean, List<Double> deviation) {

  /** Copies the collections. */
  public Treatment {
    augment = Set.copyOf(augment);
    mean = List.copyOf(mean);
    deviation = List.copyOf(deviation);
  }

  /** Returns the part that applies to a split's tasks. */
  public Treatment in(Split split) {
    return split == Split.TRAIN ? this : new Treatment(turns, Set.of(), mean, deviation);
  }

  /** Returns the normalisation, or refuses numbers that do not suit the channels. */
  public Normalization normalization(int channels) {
    return new Normalization(channels, mean, deviation);
  }
}
