package org.maml4j.tasksets.internal.datasets;

import java.util.List;
import java.util.Set;
import org.maml4j.InputException;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.ImageIndex;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/**
 * Omniglot's published splits. That of Vinyals et al. (2016) has whole alphabets, but for the end
 * of Gurmukhi. That of Lake et al. (2015) tests on all evaluation alphabets. It names none for
 * validation, so it takes Vinyals's five, which are background alphabets, or else has none.
 */
public final class AlphabetSplits {
  /** The scheme that is neither, and deals the characters by a seed. */
  public static final String RANDOM = "random";

  private static final String LAKE = "lake";
  private static final String LAKE_ALL = "lake-all";

  /** The values of {@code --split-scheme}. */
  public static final List<String> SCHEMES = List.of(RANDOM, "vinyals", LAKE, LAKE_ALL);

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

  /** With the test alphabets of Vinyals et al., these are {@code images_evaluation}. */
  private static final Set<String> OTHER_EVALUATION_ALPHABETS =
      Set.of(
          "Angelic",
          "Atemayar_Qelisayer",
          "Atlantean",
          "Aurek-Besh",
          "Avesta",
          "Ge_ez",
          "Glagolitic",
          "Gurmukhi");

  private AlphabetSplits() {}

  /** Returns a scheme's name, or refuses one that cannot be followed. */
  public static String checked(String scheme, boolean isOmniglot) {
    if (!SCHEMES.contains(scheme)) {
      throw new InputException(
          "--split-scheme is \"" + scheme + "\". Use random, vinyals, lake or lake-all.");
    }
    if (!isOmniglot && !scheme.equals(RANDOM)) {
      throw new InputException(
          "--split-scheme %s names Omniglot's alphabets. Use it with --dataset omniglot, or leave it out."
              .formatted(scheme));
    }
    return scheme;
  }

  static ClassSplit of(String scheme, List<ImageIndex.ImageClass> characters) {
    return ClassSplit.given(characters.size(), i -> of(scheme, characters.get(i).name()));
  }

  private static Split of(String scheme, String character) {
    String alphabet = character.substring(0, character.indexOf('/'));
    if (TEST_ALPHABETS.contains(alphabet)
        || TEST_CHARACTERS.contains(character)
        || (scheme.startsWith(LAKE) && OTHER_EVALUATION_ALPHABETS.contains(alphabet))) {
      return Split.TEST;
    }
    boolean heldOut = VALIDATION_ALPHABETS.contains(alphabet) && !scheme.equals(LAKE_ALL);
    return heldOut ? Split.VALIDATION : Split.TRAIN;
  }
}
