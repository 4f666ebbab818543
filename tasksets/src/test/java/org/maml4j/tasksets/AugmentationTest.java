package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.maml4j.Task;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.internal.Seeds;
import org.maml4j.tasksets.internal.images.Augmenter;
import org.maml4j.tasksets.internal.images.ImageExamples;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageIndex;
import org.maml4j.tasksets.internal.images.ImageIndex.ImageClass;
import org.maml4j.tasksets.internal.images.ImageSource;
import org.maml4j.tasksets.internal.images.ImageStore;
import org.maml4j.tasksets.internal.images.Treatment;
import org.maml4j.tasksets.internal.sampling.ClassSampler;
import org.maml4j.tasksets.internal.sampling.Sampling;

class AugmentationTest {
  private static final int SIZE = 16;
  private static final ImageFormat FORMAT = new ImageFormat(3, SIZE);
  private final ImageStore store =
      ImageStore.inMemory(
          new ImageSource(
              "noise",
              new ImageIndex(
                  FORMAT, IntStream.range(0, 6).mapToObj(i -> new ImageClass("c" + i, 8)).toList()),
              i -> new Picture(noise(i), i, false)),
          Progress.SILENT);

  private static byte[] noise(int number) {
    byte[] image = new byte[FORMAT.bytes()];
    new Random(number).nextBytes(image);
    return image;
  }

  private Task task(long seed, Split split, Treatment treatment) {
    List<Integer> classes = List.of(0, 1, 2, 3, 4, 5);
    Sampling.Examples counts = new Sampling.Examples(2, 3);
    return new ClassSampler(
            new ImageExamples(store, treatment),
            classes,
            new Sampling(3, 3, counts, counts, 0, 0, 0, Uneven.NONE),
            split)
        .draw(Seeds.generator(seed, "test"));
  }

  private List<ByteBuffer> images(long seed, Split split, Set<Augmentation> augment) {
    Task task = task(seed, split, new Treatment(false, augment, List.of(), List.of()));
    List<ByteBuffer> images = new ArrayList<>(PlainImages.of(task.supportX()));
    images.addAll(PlainImages.of(task.queryX()));
    return images;
  }

  /** Crops at (left, top) from the image, mirrored or not, with two black pixels around it. */
  private static ByteBuffer cropped(ByteBuffer image, boolean mirrored, int left, int top) {
    ByteBuffer crop = ByteBuffer.allocate(image.limit());
    for (int i = 0; i < image.limit(); i++) {
      int x = i % SIZE + left - 2;
      int y = i / SIZE % SIZE + top - 2;
      if (x >= 0 && x < SIZE && y >= 0 && y < SIZE) {
        int plane = i - i % (SIZE * SIZE);
        crop.put(i, image.get(plane + y * SIZE + (mirrored ? SIZE - 1 - x : x)));
      }
    }
    return crop;
  }

  /** Returns which of the 50 crops and flips of the plain tasks' images the augmented ones are. */
  private Set<Integer> variants(Set<Augmentation> augment) {
    Set<Integer> seen = new HashSet<>();
    for (long seed = 0; seed < 30; seed++) {
      List<ByteBuffer> plain = images(seed, Split.TRAIN, Set.of());
      List<ByteBuffer> changed = images(seed, Split.TRAIN, augment);
      for (int i = 0; i < plain.size(); i++) {
        ByteBuffer original = plain.get(i);
        seen.add(
            IntStream.range(0, 50)
                .mapToObj(n -> cropped(original, n >= 25, n % 5, n / 5 % 5))
                .toList()
                .indexOf(changed.get(i)));
      }
    }
    return seen;
  }

  @Test
  void eachImageIsACropOrFlipOfThePlainTasksImageAndEveryOneOccurs() {
    assertThat(variants(Set.of(Augmentation.FLIP))).containsExactlyInAnyOrder(12, 37);
    assertThat(variants(Set.of(Augmentation.CROP))).hasSize(25).allMatch(n -> n >= 0 && n < 25);
    assertThat(variants(Set.of(Augmentation.CROP, Augmentation.FLIP)))
        .hasSize(50)
        .doesNotContain(-1);
  }

  @Property(tries = 20, seed = "6")
  void onlyTrainingTasksChangeAndAlwaysInTheSameWay(@ForAll long seed) {
    Set<Augmentation> all = EnumSet.allOf(Augmentation.class);
    List<ByteBuffer> plain = images(seed, Split.TRAIN, Set.of());
    assertThat(images(seed, Split.VALIDATION, all)).isEqualTo(plain);
    assertThat(images(seed, Split.TEST, all)).isEqualTo(plain);
    assertThat(images(seed, Split.TRAIN, all)).isEqualTo(images(seed, Split.TRAIN, all));
    assertThat(images(seed, Split.TRAIN, Set.of(Augmentation.JITTER)))
        .doesNotContainAnyElementsOf(plain);
  }

  @Test
  void withoutTurnsImagesAreAsStored() {
    assertThat(images(0, Split.TRAIN, Set.of()))
        .isSubsetOf(IntStream.range(0, 48).mapToObj(i -> ByteBuffer.wrap(noise(i))).toList());
  }

  @Test
  void jitterScalesSaturationThenContrastThenBrightness() {
    byte[] before = noise(0);
    byte[] after = before.clone();
    new Augmenter(FORMAT, Set.of()).jitter(after, new float[256], 1.3f, 0.7f, 1.2f);
    double[] grey = new double[256];
    Arrays.setAll(
        grey,
        i ->
            0.299 * (before[i] & 255)
                + 0.587 * (before[256 + i] & 255)
                + 0.114 * (before[512 + i] & 255));
    double mean = Arrays.stream(grey).average().orElseThrow();
    for (int i = 0; i < before.length; i++) {
      double saturated = grey[i % 256] + 1.3 * ((before[i] & 255) - grey[i % 256]);
      double expected = Math.max(0, Math.min(255, 1.2 * (mean + 0.7 * (saturated - mean))));
      assertThat((double) (after[i] & 255)).isCloseTo(expected, within(0.501));
    }
  }

  @Test
  void jitterMakesEachImageUpToFortyPercentDarkerOrLighter() {
    byte[] pixels = new byte[2000];
    Arrays.fill(pixels, (byte) 100);
    new Augmenter(new ImageFormat(1, 1), Set.of(Augmentation.JITTER))
        .apply(pixels, Seeds.generator(0, "test"));
    assertThat(IntStream.range(0, pixels.length).map(i -> pixels[i] & 255).distinct())
        .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(60, 140).boxed().toList());
  }

  @Test
  void everySplitIsNormalised() {
    for (Split split : Split.values()) {
      Task plain = task(1, split, new Treatment(true, Set.of(), List.of(), List.of()));
      Task scaled = task(1, split, new Treatment(true, Set.of(), List.of(0.5), List.of(0.25)));
      double[] expected = Arrays.stream(plain.queryX().toDoubles()).map(x -> 4 * x - 2).toArray();
      assertThat(scaled.queryX().toDoubles()).containsExactly(expected, within(1e-6));
    }
  }

  @Test
  void warpingIsSmoothAndSmallAndTheSameInEachChannel() {
    Set<ByteBuffer> seen = new HashSet<>();
    for (long seed = 0; seed < 30; seed++) {
      // A ramp's level tells which column a pixel was taken from.
      byte[] ramp = new byte[3 * 32 * 32];
      for (int i = 0; i < ramp.length; i++) {
        ramp[i] = (byte) (i % 32 * 8);
      }
      new Augmenter(new ImageFormat(3, 32), Set.of(Augmentation.WARP))
          .apply(ramp, Seeds.generator(seed, "test"));
      for (int y = 9; y < 23; y++) {
        for (int x = 9; x < 23; x++) {
          int at = y * 32 + x;
          assertThat((ramp[at] & 255) / 8.0).isBetween(x - 5.3, x + 5.3);
          assertThat((ramp[at + 1] & 255) - (ramp[at] & 255)).isBetween(3, 13);
          assertThat(ramp[at + 2048]).isEqualTo(ramp[at]);
        }
      }
      seen.add(ByteBuffer.wrap(ramp));
    }
    assertThat(seen).hasSize(30);
  }
}
