package org.maml4j.experiments.release;

import java.awt.image.BufferedImage;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.imageio.ImageIO;
import org.maml4j.experiments.Config;

/** Stand-ins for the data sets on disk. Their content enters the pinned signatures. */
record TinyData(Path dir) {
  private static final int IMAGES_OF_A_CLASS = 20;

  static TinyData write(Path dir) throws IOException {
    byte[][] pictures = new byte[97][];
    for (int i = 0; i < pictures.length; i++) {
      pictures[i] = png(new Random(i));
    }
    Path omniglot = Files.createDirectories(dir.resolve("omniglot"));
    zip(omniglot.resolve("images_background.zip"), pictures, 964, List.of("first/"));
    zip(omniglot.resolve("images_evaluation.zip"), pictures, 659, List.of("second/"));
    zip(dir.resolve("folder.zip"), pictures, 40, List.of(""));
    Path cifar = Files.createDirectories(dir.resolve("cifar-fs"));
    zip(cifar.resolve("cifar-fs.zip"), pictures, 5, List.of("train/a", "val/b", "test/c"));
    for (String split : List.of("train", "val", "test")) {
      for (int i = 0; i < 5 * IMAGES_OF_A_CLASS; i++) {
        Path folder = dir.resolve("mini-imagenet/" + split + "/" + split + i / IMAGES_OF_A_CLASS);
        Files.write(Files.createDirectories(folder).resolve(i + ".png"), pictures[i % 97]);
      }
    }
    Path features = Files.createDirectories(dir.resolve("features"));
    Random random = new Random(0);
    for (String split : List.of("train", "test")) {
      ByteBuffer x = npy("<f4", "(12, 3)", 12 * 3 * Float.BYTES);
      ByteBuffer y = npy("<i8", "(12,)", 12 * Long.BYTES);
      for (int row = 0; row < 12; row++) {
        x.putFloat(random.nextFloat()).putFloat(random.nextFloat()).putFloat(row % 3);
        y.putLong(row % 3);
      }
      Files.write(features.resolve(split + "_x.npy"), x.array());
      Files.write(features.resolve(split + "_y.npy"), y.array());
    }
    return new TinyData(dir);
  }

  /** Points a config at its data set. */
  Config locate(Config config) {
    String name = config.resolved().toMap().get("dataset").toString();
    return config.with("data-dir", dir.resolve(name.equals("folder") ? "folder.zip" : name));
  }

  private static void zip(Path file, byte[][] pictures, int classes, List<String> prefixes)
      throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (String prefix : prefixes) {
        for (int i = 0; i < classes * IMAGES_OF_A_CLASS; i++) {
          zip.putNextEntry(new ZipEntry(prefix + i / IMAGES_OF_A_CLASS + "/" + i + ".png"));
          zip.write(pictures[i % pictures.length]);
        }
      }
    }
  }

  private static byte[] png(Random random) throws IOException {
    BufferedImage image = new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB);
    for (int i = 0; i < 4; i++) {
      image.setRGB(i % 2, i / 2, random.nextInt());
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ImageIO.write(image, "png", bytes);
    return bytes.toByteArray();
  }

  private static ByteBuffer npy(String type, String shape, int bytes) {
    String header = "{'descr': '%s', 'fortran_order': False, 'shape': %s}\n".formatted(type, shape);
    return ByteBuffer.allocate(10 + header.length() + bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1))
        .putShort((short) header.length())
        .put(header.getBytes(StandardCharsets.ISO_8859_1));
  }
}
