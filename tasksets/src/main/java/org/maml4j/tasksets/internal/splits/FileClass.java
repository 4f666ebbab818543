package org.maml4j.tasksets.internal.splits;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.maml4j.tasksets.Split;

/** A class, the split that the files put it in, if any, and its images' sorted names in a tree. */
public record FileClass(String name, @Nullable Split split, List<String> files) {
  /** Returns the same class in another split, or in none. */
  public FileClass in(@Nullable Split other) {
    return new FileClass(name, other, files);
  }
}
