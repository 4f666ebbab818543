package org.maml4j.tasksets.internal.splits;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.rng.sampling.ArraySampler;
import org.apache.commons.rng.sampling.PermutationSampler;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.Seeds;
import org.maml4j.tasksets.Split;

/** The classes of each split, as rising indices into the whole data set. */
public record ClassSplit(List<Integer> train, List<Integer> validation, List<Integer> test) {
  /** How many classes each split gets. */
  public record Sizes(int train, int validation, int test) {
    private static final int USUAL_WAYS = 5;

    /** Shares classes 64 : 16 : 20, with at least five in each split, or else a third. */
    public static Sizes of(int classes) {
      int least = Math.min(USUAL_WAYS, classes / 3);
      int validation = Math.max(least, (int) Math.round(classes * 0.16));
      int test = Math.max(least, (int) Math.round(classes * 0.20));
      return new Sizes(classes - validation - test, validation, test);
    }

    /** Counts the classes of all splits. */
    public int total() {
      return train + validation + test;
    }
  }

  /** Deals the classes out like a shuffled deck, so that none can land in two splits. */
  public static ClassSplit shuffled(Sizes sizes, long seed) {
    int[] deck = PermutationSampler.natural(sizes.total());
    ArraySampler.shuffle(Seeds.generator(seed, "split"), deck);
    int firstTest = sizes.train() + sizes.validation();
    return new ClassSplit(
        hand(deck, 0, sizes.train()),
        hand(deck, sizes.train(), firstTest),
        hand(deck, firstTest, deck.length));
  }

  /** Puts each class where the data says. */
  public static ClassSplit given(int classes, IntFunction<@Nullable Split> splitOf) {
    List<List<Integer>> members =
        Arrays.stream(Split.values())
            .map(
                s ->
                    IntStream.range(0, classes).filter(i -> splitOf.apply(i) == s).boxed().toList())
            .toList();
    return new ClassSplit(members.get(0), members.get(1), members.get(2));
  }

  /** Returns the split that a folder or file of this name holds. */
  public static Optional<Split> named(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "train", "training", "meta-train", "meta_train" -> Optional.of(Split.TRAIN);
      case "val", "valid", "validation", "meta-val", "meta_val" -> Optional.of(Split.VALIDATION);
      case "test", "testing", "meta-test", "meta_test" -> Optional.of(Split.TEST);
      default -> Optional.empty();
    };
  }

  /** Returns a split's name as users read it. */
  public static String word(@Nullable Split split) {
    return split == null ? "none" : split.name().toLowerCase(Locale.ROOT);
  }

  private static List<Integer> hand(int[] deck, int from, int to) {
    return Arrays.stream(deck, from, to).sorted().boxed().toList();
  }

  /** Returns the indices of a split's classes. */
  public List<Integer> of(Split split) {
    return switch (split) {
      case TRAIN -> train;
      case VALIDATION -> validation;
      case TEST -> test;
    };
  }
}
