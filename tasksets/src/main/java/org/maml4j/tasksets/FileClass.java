package org.maml4j.tasksets;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A class, the split that the files put it in, if any, and its images' sorted names in a tree. */
record FileClass(String name, @Nullable Split split, List<String> files) {
  FileClass in(@Nullable Split other) {
    return new FileClass(name, other, files);
  }
}
