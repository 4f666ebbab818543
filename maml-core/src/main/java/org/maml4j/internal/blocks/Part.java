package org.maml4j.internal.blocks;

import ai.djl.nn.Block;
import ai.djl.nn.LambdaBlock;
import ai.djl.nn.ParallelBlock;
import ai.djl.nn.SequentialBlock;
import ai.djl.util.Pair;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A block at one place in a network.
 *
 * @param path such as {@code body.2.attention}
 */
record Part(String path, Block block) {
  /** Returns the children: by position in DJL's containers, and elsewhere by their own names. */
  List<Part> children() {
    boolean numbered = block instanceof SequentialBlock || block instanceof ParallelBlock;
    List<Part> children = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Pair<String, Block> child : block.getChildren()) {
      // DJL puts each child's number before its name.
      String number = String.format(Locale.ROOT, "^%02d", children.size() + 1);
      String name = numbered ? "" : child.getKey().replaceFirst(number, "");
      String segment = name.isEmpty() ? Integer.toString(children.size()) : name;
      children.add(new Part(claim(segment, taken), child.getValue()));
    }
    return children;
  }

  /** Returns a path below this one that is not yet taken, and takes it. */
  String claim(String segment, Set<String> taken) {
    String wanted = path + "." + segment.replaceAll("[^\\p{L}\\p{N}_-]", "_");
    String name = wanted;
    for (int count = 2; !taken.add(name); count++) {
      name = wanted + "_" + count;
    }
    return name;
  }

  /** Returns this part and all within it. */
  Stream<Part> tree() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(Part::tree));
  }

  @Override
  public String toString() {
    // DJL's activations and pools are lambdas with a name.
    String type =
        block instanceof LambdaBlock lambda && lambda.getName().matches("(?!anonymous)\\w+")
            ? lambda.getName()
            : block.getClass().getSimpleName();
    return type.isEmpty() ? path : "%s (%s)".formatted(path, type);
  }
}
