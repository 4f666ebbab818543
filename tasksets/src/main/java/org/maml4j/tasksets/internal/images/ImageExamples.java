package org.maml4j.tasksets.internal.images;

import ai.djl.ndarray.types.Shape;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.examples.ClassExamples;

/** A store's images, turned, augmented and normalised for a task. */
public record ImageExamples(ImageStore store, Treatment treatment) implements ClassExamples {

  @Override
  public List<Entry> classes() {
    return store.index().classes().stream()
        .map(each -> new Entry(each.name(), each.images(), parent(each)))
        .toList();
  }

  /** A folder above a class's own is its parent, unless the data names one. */
  private static @Nullable String parent(ImageIndex.ImageClass imageClass) {
    if (imageClass.parent() != null) {
      return imageClass.parent();
    }
    String name = imageClass.name();
    return name.contains("/") ? name.substring(0, name.lastIndexOf('/')) : null;
  }

  @Override
  public Shape shape() {
    ImageFormat format = store.index().format();
    return new Shape(format.channels(), format.extent().height(), format.extent().width());
  }

  @Override
  public String fingerprint() {
    return store.fingerprint();
  }

  @Override
  public String noun() {
    return "images";
  }

  @Override
  public long bytes() {
    return store.index().format().bytes();
  }

  @Override
  public LongStream hashes(int exampleClass) {
    return store.hashes(exampleClass);
  }

  @Override
  public int look(UniformRandomProvider random) {
    return treatment.turns() ? random.nextInt(4) : 0;
  }

  @Override
  public boolean canGrow() {
    return !treatment.turns();
  }

  @Override
  public PlainArray inputs(List<Pick> picks, Split split, UniformRandomProvider random) {
    ImageFormat format = store.index().format();
    byte[] pixels =
        new byte[picks.stream().mapToInt(pick -> pick.examples().length).sum() * format.bytes()];
    byte[] upright = new byte[format.bytes()];
    int to = 0;
    for (Pick pick : picks) {
      for (int image : pick.examples()) {
        if (pick.look() == 0) {
          store.copy(pick.exampleClass(), image, pixels, to);
        } else {
          store.copy(pick.exampleClass(), image, upright, 0);
          for (int from = 0; from < upright.length; from += format.planeBytes()) {
            QuarterTurns.copy(pick.look(), format.size(), upright, from, pixels, to + from);
          }
        }
        to += upright.length;
      }
    }
    new Augmenter(format, treatment.in(split).augment()).apply(pixels, random);
    return treatment.normalization(format.channels()).apply(pixels, format.extent());
  }
}
