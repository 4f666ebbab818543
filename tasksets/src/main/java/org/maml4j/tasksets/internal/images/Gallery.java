package org.maml4j.tasksets.internal.images;

import java.util.List;
import org.maml4j.PlainArray;
import org.maml4j.tasksets.Split;

/** A data set's images one by one, outside any task. {@code Tasksets.Builder} opens it. */
public interface Gallery {
  /**
   * One image.
   *
   * @param imageClass an index into the whole data set
   * @param number its place in its class, from 0
   */
  record Image(int imageClass, int number) {}

  /** Returns a split's images, class after class. */
  List<Image> images(Split split);

  /** Returns a class's name. */
  String className(int imageClass);

  /** Returns {@code [image, channel, height, width]}: normalised, upright and not augmented. */
  PlainArray pixels(List<Image> images);

  /** Returns the hash of the decoded data. */
  String fingerprint();
}
