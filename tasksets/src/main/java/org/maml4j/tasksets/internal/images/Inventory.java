package org.maml4j.tasksets.internal.images;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import org.maml4j.tasksets.Split;

/**
 * What a data set holds. {@code Tasksets.Builder.unsampled()} leads to it.
 *
 * @param classes all classes, or groups of a regression, by index; none where tasks are generated
 * @param duplicates groups of images with the same decoded pixels that lie in more than one split
 */
public record Inventory(
    String name,
    String fingerprint,
    Shape inputShape,
    List<Entry> classes,
    List<List<Image>> duplicates) {

  /** A class, its split, and how many images or other examples it has. */
  public record Entry(String name, Split split, int images) {}

  /**
   * One image.
   *
   * @param number its place in its class, from 0
   * @param name its file's path, or else words such as {@code image 3 of "heron"}
   */
  public record Image(String className, Split split, int number, String name) {}

  /** Returns the classes of one split. */
  public List<Entry> classes(Split split) {
    return classes.stream().filter(each -> each.split() == split).toList();
  }
}
