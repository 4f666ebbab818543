package org.maml4j.formats.internal.pictures;

import ai.djl.ndarray.types.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.FileTree;

/**
 * Reads image files exactly as a taskset with these settings gives its unaugmented images.
 *
 * @param invert whether dark becomes light after resizing, as for Omniglot
 * @param mean empty for none; without a deviation either, pixels stay bytes
 */
public record Preprocessing(
    int channels,
    Extent extent,
    Resize resize,
    boolean invert,
    List<Double> mean,
    List<Double> deviation) {

  /** Copies the lists. */
  public Preprocessing {
    mean = List.copyOf(mean);
    deviation = List.copyOf(deviation);
  }

  /**
   * Returns {@code [example, channel, height, width]}.
   *
   * @param trained the background of the images that the network knows
   * @param warn hears of dim images, and of negatives of what the network knows
   * @throws InputException that lists every file that cannot be read
   */
  public PlainArray read(List<Path> files, Background trained, Consumer<String> warn) {
    Normalization normalization = new Normalization(channels, mean, deviation);
    int bytes = channels * extent.area();
    if ((long) files.size() * bytes > Integer.MAX_VALUE) {
      throw new InputException(files.size() + " images would pass 2 GB. Give fewer at a time.");
    }
    byte[] pixels = new byte[files.size() * bytes];
    SortedSet<Path> dim = new ConcurrentSkipListSet<>();
    List<String> problems =
        IntStream.range(0, files.size())
            .parallel()
            .mapToObj(i -> readInto(files.get(i), pixels, i * bytes, dim))
            .flatMap(Optional::stream)
            .toList();
    if (problems.size() == 1) {
      throw new InputException(problems.get(0));
    }
    if (!problems.isEmpty()) {
      throw new InputException(
          problems.size() + " images cannot be read:\n  " + String.join("\n  ", problems));
    }
    if (!dim.isEmpty()) {
      warn.accept(Picture.dimWarning(dim.size(), dim.first().toString()));
    } else if (!files.isEmpty()) {
      trained.against(Background.of(pixels), "images such as " + files.get(0)).ifPresent(warn);
    }
    return normalization.apply(pixels, extent);
  }

  /** Returns the same, with no warnings. */
  public PlainArray read(List<Path> files) {
    return read(files, Background.MIXED, unheard -> {});
  }

  /** Returns what is wrong with the file, if anything. */
  private Optional<String> readInto(Path file, byte[] target, int offset, Set<Path> dim) {
    try {
      if (!Files.isRegularFile(file)) {
        String cause = Files.exists(file) ? " is not a file." : " does not exist.";
        return Optional.of(file + cause + " Give the path of an image.");
      }
      FileTree.requireReadable(Files.size(file));
      Picture image =
          Pictures.decode(Files.readAllBytes(file), file.toString(), channels, extent, resize);
      byte[] pixels = (invert ? image.inverted() : image).pixels();
      System.arraycopy(pixels, 0, target, offset, pixels.length);
      if (image.dim()) {
        dim.add(file);
      }
      return Optional.empty();
    } catch (InputException e) {
      return Optional.ofNullable(e.getMessage());
    } catch (IOException e) {
      return Optional.of(file + " cannot be read: " + Causes.of(e) + ". Repair or replace it.");
    }
  }

  /** Returns the shape of one prepared image. */
  public Shape shape() {
    return new Shape(channels, extent.height(), extent.width());
  }
}
