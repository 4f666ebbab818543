package org.maml4j.tasksets;

import java.util.List;

/** What a run of images holds. Images are numbered from 0, class after class. */
record ImageIndex(ImageFormat format, List<ImageClass> classes) {
  /** A class and how many images it has. */
  record ImageClass(String name, int images) {}

  int images() {
    return classes.stream().mapToInt(ImageClass::images).sum();
  }

  long bytes() {
    return (long) images() * format.bytes();
  }
}
