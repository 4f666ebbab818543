package org.maml4j.experiments;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import javax.imageio.ImageIO;

/** PNGs of random pixels, and tiny runs on folders of them. */
final class Noise {
  static final int SIZE = 16;

  private Noise() {}

  /** Returns levels from 0 to 255, as {@code [channel, height, width]}. */
  static int[] levels(int seed, int channels) {
    return new Random(seed).ints((long) channels * SIZE * SIZE, 0, 256).toArray();
  }

  static Path write(Path file, int seed, int channels) throws IOException {
    int type = channels == 1 ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_INT_RGB;
    BufferedImage image = new BufferedImage(SIZE, SIZE, type);
    int[] levels = levels(seed, channels);
    for (int i = 0; i < levels.length; i++) {
      image.getRaster().setSample(i % SIZE, i / SIZE % SIZE, i / (SIZE * SIZE), levels[i]);
    }
    Files.createDirectories(file.getParent());
    ImageIO.write(image, "png", file.toFile());
    return file;
  }

  /** Writes the classes {@code 0} to {@code 29}, of two images each. */
  static Path classes(Path root, int firstSeed) throws IOException {
    for (int i = 0; i < 60; i++) {
      write(root.resolve(i / 2 + "/" + i + ".png"), firstSeed + i, 3);
    }
    return root;
  }

  static Config run(Path classes, Path runsDir) {
    return Runs.glyphs(runsDir)
        .with(
            Config.of(
                Map.of("dataset", "folder", "data-dir", classes, "image-size", SIZE, "ways", 4)));
  }
}
