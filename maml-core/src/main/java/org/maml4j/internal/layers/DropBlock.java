package org.maml4j.internal.layers;

import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;
import org.maml4j.Context;
import org.maml4j.InputException;
import org.maml4j.internal.Require;
import org.maml4j.internal.Seeds;

/**
 * DropBlock (Ghiasi, Lin and Le, 2018): zeroes squares of each channel.
 *
 * @param warmUp the iterations over which the rate rises from 0
 */
public record DropBlock(String name, double rate, int size, int warmUp) implements Masking {
  /** Checks the numbers. */
  public DropBlock {
    Require.fraction("DropBlock's rate", rate);
    Require.positive("DropBlock's size", size);
    if (warmUp < 0) {
      throw new InputException("DropBlock's warm-up must be 0 or more, but is " + warmUp + ".");
    }
  }

  @Override
  public Shape output(Shape input) {
    require(
        input.dimension() == 3 && input.get(1) >= size && input.get(2) >= size,
        "maps of %d x %d or more".formatted(size, size),
        input);
    return input;
  }

  @Override
  public @Nullable Mask mask(Context context, Shape batch) {
    if (!context.isTraining() || rate == 0) {
      return null;
    }
    int height = (int) batch.get(2);
    int width = (int) batch.get(3);
    double reached = Math.min(1, (context.iteration().orElse(warmUp) + 1.0) / Math.max(warmUp, 1));
    // A square may start wherever it fits. Without overlaps, this would drop the rate's share.
    double chance =
        reached * rate * height * width / size / size / (height - size + 1) / (width - size + 1);
    UniformRandomProvider random = Seeds.generator(context.seed(name), "mask");
    byte[] kept = new byte[Math.toIntExact(batch.size())];
    Arrays.fill(kept, Mask.KEPT);
    for (int at = 0; at < kept.length; at++) {
      boolean fits = at % width + size <= width && at / width % height + size <= height;
      if (fits && random.nextFloat() < chance) {
        for (int row = 0; row < size; row++) {
          Arrays.fill(kept, at + row * width, at + row * width + size, (byte) 0);
        }
      }
    }
    long count = IntStream.range(0, kept.length).filter(at -> kept[at] != 0).count();
    return new Mask(kept, (double) Math.max(count, 1) / kept.length);
  }
}
