package org.maml4j.tasksets;

import java.util.ArrayList;
import java.util.List;

/** Remembers what it is told. */
final class Heard implements Progress {
  final List<String> finished = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();

  @Override
  public void update(String activity, long done, long total) {
    if (done == total) {
      finished.add(activity + " " + total);
    }
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }
}
