package org.maml4j.tasksets.internal.splits;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The two splits of CUB-200-2011's species, by the numbers that their folders' names start with.
 */
public final class CubClasses {
  private static final List<String> ALL =
      IntStream.rangeClosed(1, 200).mapToObj(Integer::toString).toList();

  /** As Torchmeta has it from Hilliard et al. (2018): the even numbers are held out in turn. */
  public static final PublishedClasses HILLIARD =
      PublishedClasses.holdingOut(
          "CUB's 100 / 50 / 50 split",
          ALL,
          number -> Integer.parseInt(number) % 4 == 2,
          number -> Integer.parseInt(number) % 4 == 0);

  /** By Triantafillou et al. (2020). */
  public static final PublishedClasses META_DATASET =
      PublishedClasses.holdingOut(
          "Meta-Dataset's 140 / 30 / 30 split of CUB",
          ALL,
          PublishedClasses.among(
              """
              44 51 52 55 57 61 64 66 68 72 76 80 84 96 113 121 127 136 140 145 150 155 159 162 172
              176 178 198 199 200
              """),
          PublishedClasses.among(
              """
              8 9 15 20 28 30 35 39 45 46 82 85 94 101 103 112 118 122 128 133 134 137 147 148 163
              168 169 170 193 194
              """));

  private CubClasses() {}

  /** Returns the number in a name such as {@code 007.Parakeet_Auklet}; any other name as it is. */
  public static String number(String name) {
    return name.replaceFirst("^0*(\\d+)\\..*", "$1");
  }
}
