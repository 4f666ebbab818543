package org.maml4j.tasksets.internal.images;

import java.util.List;
import java.util.Set;
import org.maml4j.tasksets.Split;

/**
 * A use of one split by weights that are already trained.
 *
 * @param trained the names of the classes that they were trained on
 * @param encoding that of the trained data's description, which holds in place of a new one
 */
public record OneSplit(Split split, Set<String> trained, String encoding) {

  /** Takes weights whose data had nothing fitted. */
  public OneSplit(Split split, Set<String> trained) {
    this(split, trained, "");
  }

  /** Tells whether these classes are those that training dealt, of which it got a third or more. */
  public boolean wasTrainedOn(List<String> classes) {
    return 3 * classes.stream().filter(trained::contains).count() >= classes.size();
  }
}
