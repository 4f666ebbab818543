package org.maml4j.tasksets.internal.images;

import java.util.List;
import java.util.stream.LongStream;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.pictures.Background;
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

  /** Returns the indices of a split's classes. */
  List<Integer> classes(Split split);

  /**
   * Returns a hash of each of a class's images, the same at any size and in any lossless format.
   */
  LongStream hashes(int imageClass);

  /** Returns the shade behind a split's images, as a network gets them before normalisation. */
  Background background(Split split);

  /** Returns a class's name. */
  String className(int imageClass);

  /** Returns {@code [image, channel, height, width]}: normalised, upright and not augmented. */
  PlainArray pixels(List<Image> images);

  /** Returns the hash of the decoded data. */
  String fingerprint();
}
