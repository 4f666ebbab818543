package org.maml4j.tasksets.internal.packed;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.internal.images.ImageFormat;

/**
 * A class in a packed file.
 *
 * @param parent its superclass, if the file names one
 */
record PackedClass(String name, @Nullable String parent, int images, Pixels pixels) {
  /**
   * Gives an image by its number, on any thread. An exception's message is a clause about the file.
   */
  @FunctionalInterface
  interface Pixels {
    Picture of(int image, ImageFormat format) throws IOException;
  }

  /** Takes some rows of all the images in a file. */
  static PackedClass ofRows(String name, @Nullable String parent, List<Long> rows, Pixels all) {
    int[] own = rows.stream().mapToInt(Long::intValue).toArray();
    return new PackedClass(name, parent, own.length, (image, format) -> all.of(own[image], format));
  }
}
