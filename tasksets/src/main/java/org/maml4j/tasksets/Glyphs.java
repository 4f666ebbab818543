package org.maml4j.tasksets;

import java.util.List;
import java.util.stream.IntStream;
import org.maml4j.internal.Seeds;
import org.maml4j.tasksets.ImageIndex.ImageClass;

/** Generated characters in Omniglot's numbers, so that the same options work on both. */
final class Glyphs {
  private static final ClassSplit.Sizes SPLIT = Omniglot.PUBLISHED.split();
  private static final int DRAWINGS = Omniglot.PUBLISHED.drawings();

  private Glyphs() {}

  static DataSet open(Loading loading, Sampling sampling) {
    sampling.requireClassification();
    ImageStore store =
        ImageStore.inMemory(source(loading.formatOr(Omniglot.FORMAT)), loading.progress());
    return ImageDataSet.checked(
        "glyphs",
        store,
        ClassSplit.shuffled(SPLIT, sampling.splitSeed()),
        sampling,
        loading.withTurns());
  }

  private static ImageSource source(ImageFormat format) {
    List<Glyph> glyphs =
        IntStream.range(0, SPLIT.total())
            .mapToObj(i -> Glyph.invent(Seeds.generator(0, "glyph", i)))
            .toList();
    List<ImageClass> classes =
        IntStream.range(0, SPLIT.total()).mapToObj(i -> new ImageClass(name(i), DRAWINGS)).toList();
    return new ImageSource(
        "Drawing glyphs",
        new ImageIndex(format, classes),
        i ->
            format.fromGrey(
                glyphs.get(i / DRAWINGS).draw(format.size(), Seeds.generator(0, "drawing", i))));
  }

  private static String name(int index) {
    String digits = Integer.toString(index);
    return "glyph" + "0".repeat(4 - digits.length()) + digits;
  }
}
