package org.maml4j.tasksets.internal.datasets;

import java.util.List;
import java.util.Set;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.ImageIndex;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Omniglot's split by Vinyals et al. (2016): whole alphabets, but for the end of Gurmukhi. */
public final class VinyalsSplit {
  private static final Set<String> VALIDATION_ALPHABETS =
      Set.of("Armenian", "Bengali", "Early_Aramaic", "Hebrew", "Mkhedruli_(Georgian)");
  private static final Set<String> TEST_ALPHABETS =
      Set.of(
          "Kannada",
          "Keble",
          "Malayalam",
          "Manipuri",
          "Mongolian",
          "Old_Church_Slavonic_(Cyrillic)",
          "Oriya",
          "Sylheti",
          "Syriac_(Serto)",
          "Tengwar",
          "Tibetan",
          "ULOG");
  private static final Set<String> TEST_CHARACTERS =
      Set.of(
          "Gurmukhi/character42",
          "Gurmukhi/character43",
          "Gurmukhi/character44",
          "Gurmukhi/character45");

  private VinyalsSplit() {}

  /** Tells whether a scheme's name means this one, and refuses a name that cannot be followed. */
  public static boolean isAskedFor(String scheme, boolean isOmniglot) {
    if (scheme.equals("random")) {
      return false;
    }
    if (!scheme.equals("vinyals")) {
      throw new InputException("--split-scheme is \"" + scheme + "\". Use random or vinyals.");
    }
    if (!isOmniglot) {
      throw new InputException(
          "--split-scheme vinyals names Omniglot's alphabets. Use it with --dataset omniglot, or"
              + " leave it out.");
    }
    return true;
  }

  static ClassSplit of(List<ImageIndex.ImageClass> characters) {
    return ClassSplit.given(characters.size(), i -> of(characters.get(i).name()));
  }

  private static Split of(String character) {
    String alphabet = character.substring(0, character.indexOf('/'));
    if (TEST_ALPHABETS.contains(alphabet) || TEST_CHARACTERS.contains(character)) {
      return Split.TEST;
    }
    return VALIDATION_ALPHABETS.contains(alphabet) ? Split.VALIDATION : Split.TRAIN;
  }
}
