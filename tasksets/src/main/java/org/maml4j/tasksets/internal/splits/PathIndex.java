package org.maml4j.tasksets.internal.splits;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds paths by how they end, since a list may leave out any of the folders above. */
final class PathIndex {
  private final Map<String, List<String>> byEnding = new HashMap<>();

  void add(String path) {
    String key = key(path);
    int slash = -1;
    do {
      byEnding.computeIfAbsent(key.substring(slash + 1), unused -> new ArrayList<>(1)).add(path);
      slash = key.indexOf('/', slash + 1);
    } while (slash >= 0);
  }

  /** Returns the paths that end in these whole parts; in another letter case only if none does. */
  List<String> endingIn(String ending) {
    List<String> loose = byEnding.getOrDefault(key(ending), List.of());
    List<String> exact = loose.stream().filter(path -> path.endsWith(ending)).toList();
    return exact.isEmpty() ? loose : exact;
  }

  private static String key(String path) {
    return path.toLowerCase(Locale.ROOT).replace('\u00a0', ' ');
  }
}
