package org.maml4j.tasksets;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.sampling.ArraySampler;
import org.apache.commons.rng.sampling.PermutationSampler;
import org.maml4j.internal.Seeds;

/** The classes of each split, as rising indices into the whole data set. */
record ClassSplit(List<Integer> train, List<Integer> validation, List<Integer> test) {
  /** How many classes each split gets. */
  record Sizes(int train, int validation, int test) {
    int total() {
      return train + validation + test;
    }
  }

  /** Deals the classes out like a shuffled deck, so that none can land in two splits. */
  static ClassSplit shuffled(Sizes sizes, long seed) {
    int[] deck = PermutationSampler.natural(sizes.total());
    ArraySampler.shuffle(Seeds.generator(seed, "split"), deck);
    int firstTest = sizes.train() + sizes.validation();
    return new ClassSplit(
        hand(deck, 0, sizes.train()),
        hand(deck, sizes.train(), firstTest),
        hand(deck, firstTest, deck.length));
  }

  private static List<Integer> hand(int[] deck, int from, int to) {
    return Arrays.stream(deck, from, to).sorted().boxed().toList();
  }

  List<Integer> of(Split split) {
    return switch (split) {
      case TRAIN -> train;
      case VALIDATION -> validation;
      case TEST -> test;
    };
  }
}
