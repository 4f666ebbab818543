package org.maml4j.internal;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.maml4j.InputException;

/**
 * Patterns on parameter names, in which {@code *} stands for any text and {@code ?} for one sign.
 */
public final class Names {
  private Names() {}

  /** Returns the names that match a pattern. A pattern that matches nothing is taken for a typo. */
  public static Set<String> matching(Collection<String> patterns, Collection<String> names) {
    Set<String> found = new LinkedHashSet<>();
    for (String pattern : patterns) {
      String regex = Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
      List<String> matches =
          names.stream().filter(Pattern.compile(regex).asMatchPredicate()).toList();
      if (matches.isEmpty()) {
        throw new InputException(
            "The pattern \"%s\" matches no parameter. The parameters are: %s."
                .formatted(pattern, String.join(", ", names)));
      }
      found.addAll(matches);
    }
    return found;
  }
}
