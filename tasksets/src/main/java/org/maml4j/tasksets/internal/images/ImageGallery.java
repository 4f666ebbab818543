package org.maml4j.tasksets.internal.images;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.pictures.Background;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Hands out the images of a store as they are. */
public record ImageGallery(ImageStore store, ClassSplit classes, Treatment treatment)
    implements Gallery {
  private static final int SAMPLE = 32;

  @Override
  public List<Image> images(Split split) {
    return classes.of(split).stream()
        .flatMap(
            imageClass ->
                IntStream.range(0, store.index().classes().get(imageClass).images())
                    .mapToObj(number -> new Image(imageClass, number)))
        .toList();
  }

  @Override
  public String className(int imageClass) {
    return store.index().classes().get(imageClass).name();
  }

  @Override
  public PlainArray pixels(List<Image> images) {
    ImageFormat format = store.index().format();
    byte[] pixels = new byte[images.size() * format.bytes()];
    for (int i = 0; i < images.size(); i++) {
      store.copy(images.get(i).imageClass(), images.get(i).number(), pixels, i * format.bytes());
    }
    return treatment.normalization(format.channels()).apply(pixels, format.extent());
  }

  @Override
  public String fingerprint() {
    return store.fingerprint();
  }

  @Override
  public List<Integer> classes(Split split) {
    return classes.of(split);
  }

  @Override
  public LongStream hashes(int imageClass) {
    return store.hashes(imageClass);
  }

  @Override
  public Background background(Split split) {
    List<Integer> members = classes.of(split);
    int count = Math.min(SAMPLE, members.size());
    int bytes = store.index().format().bytes();
    byte[] pixels = new byte[count * bytes];
    for (int i = 0; i < count; i++) {
      store.copy(members.get(i * members.size() / count), 0, pixels, i * bytes);
    }
    return Background.of(pixels);
  }
}
