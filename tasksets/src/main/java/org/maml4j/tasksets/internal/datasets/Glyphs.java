package org.maml4j.tasksets.internal.datasets;

import java.lang.ref.SoftReference;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.formats.internal.pictures.Resize;
import org.maml4j.internal.Seeds;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageIndex;
import org.maml4j.tasksets.internal.images.ImageIndex.ImageClass;
import org.maml4j.tasksets.internal.images.ImageSource;
import org.maml4j.tasksets.internal.images.ImageStore;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.ImageDataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Generated characters in Omniglot's numbers, so that the same options work on both. */
public final class Glyphs {
  public static final DataSpec SPEC =
      DataSpec.of("glyphs", run -> Tasksets.glyphs())
          .images(1, 28)
          .with(Trait.DRAWINGS, Trait.LARGE, Trait.SEEDED_SPLITS, Trait.USUAL_PLACE);

  private static final ClassSplit.Sizes SPLIT = Omniglot.PUBLISHED.split();
  private static final int DRAWINGS = Omniglot.PUBLISHED.drawings();

  /** Drawing and hashing take a second, which each run of a sweep would spend again. */
  private static volatile SoftReference<@Nullable ImageStore> latest = new SoftReference<>(null);

  private Glyphs() {}

  /** Draws all the characters, onto the heap. */
  public static DataSet open(Loading loading, Sampling sampling) {
    sampling.requireClassification();
    ImageFormat format = loading.formatOr(ImageFormat.of(SPEC));
    ImageStore store = latest.get();
    if (store == null || !store.index().format().equals(format)) {
      store = ImageStore.inMemory(source(format), loading.progress());
      latest = new SoftReference<>(store);
    }
    return ImageDataSet.checked(
        SPEC.name(),
        store,
        ClassSplit.shuffled(SPLIT, sampling.splitSeed()),
        sampling,
        loading.withTurns(),
        loading::needs);
  }

  private static ImageSource source(ImageFormat format) {
    // A glyph is drawn at its size, unless another way to resize needs a larger page to start from.
    int side = format.size() * (format.resize() == Resize.LANCZOS ? 1 : 2);
    List<Glyph> glyphs =
        IntStream.range(0, SPLIT.total())
            .mapToObj(i -> Glyph.invent(Seeds.generator(0, "glyph", i)))
            .toList();
    List<ImageClass> classes =
        IntStream.range(0, SPLIT.total()).mapToObj(i -> new ImageClass(name(i), DRAWINGS)).toList();
    return new ImageSource(
        "Drawing glyphs",
        new ImageIndex(format, classes),
        i -> {
          byte[] pixels = glyphs.get(i / DRAWINGS).draw(side, Seeds.generator(0, "drawing", i));
          // A drawing is the same at any size, so its number stands for its content.
          Picture drawn = new Picture(pixels, Seeds.generator(0, "hash", i).nextLong(), false);
          return side == format.size()
              ? format.fromGrey(drawn)
              : format.lightOnDark(
                  drawn.with(
                      format.fromInterleaved(drawn.inverted().pixels(), side, side, 1).pixels()));
        });
  }

  private static String name(int index) {
    String digits = Integer.toString(index);
    return "glyph" + "0".repeat(4 - digits.length()) + digits;
  }
}
