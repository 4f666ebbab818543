package org.maml4j.tasksets;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.imageio.ImageIO;
import org.maml4j.tasksets.internal.images.Inventory;

/** Files of one-pixel images, each of its own colour, and of text. */
final class Album {
  final Map<String, byte[]> files = new TreeMap<>();
  private int colours;

  static byte[] png(int rgb) {
    BufferedImage image = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB);
    image.setRGB(0, 0, rgb);
    return png(image);
  }

  static byte[] png(BufferedImage image) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      ImageIO.write(image, "png", bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Returns each class as "name split images". */
  static List<String> summary(Inventory inventory) {
    return inventory.classes().stream()
        .map(each -> each.name() + " " + each.split() + " " + each.images())
        .toList();
  }

  Album images(String... names) {
    for (String name : names) {
      files.put(name, png(++colours));
    }
    return this;
  }

  /** Adds 1.png and 2.png to each folder. */
  Album classes(String... folders) {
    for (String folder : folders) {
      images(folder + "/1.png", folder + "/2.png");
    }
    return this;
  }

  Album text(String name, String text) {
    return file(name, text.getBytes(StandardCharsets.UTF_8));
  }

  Album file(String name, byte[] content) {
    files.put(name, content);
    return this;
  }

  Path folderIn(Path parent) throws IOException {
    Path folder = Files.createTempDirectory(parent, "album");
    TinyOmniglot.write(folder, files);
    return folder;
  }

  Path zipIn(Path parent) throws IOException {
    return Files.write(Files.createTempFile(parent, "album", ".zip"), TinyOmniglot.zip(files));
  }
}
