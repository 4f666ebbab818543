package org.maml4j.tasksets.internal.images;

import java.util.List;
import org.maml4j.InputException;
import org.maml4j.formats.internal.pictures.Picture;

/** Images by class, as some kind of file holds them. */
public interface RawImages extends AutoCloseable {
  /** Returns the classes, in any order. */
  List<RawClass> classes();

  /**
   * Decodes an image, on any thread.
   *
   * @param classIndex the class's place in {@link #classes}
   * @throws InputException if this image is unreadable; the message names it
   */
  Picture image(int classIndex, int image, ImageFormat format);

  /** Returns the path of an image's file, or an empty text if it has no file of its own. */
  default String file(int classIndex, int image) {
    return "";
  }

  /** Returns what users must be told, at every start, about data that was left out. */
  default List<String> warnings() {
    return List.of();
  }

  @Override
  default void close() {}
}
