package org.maml4j.tasksets;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.maml4j.tasksets.internal.datasets.Omniglot;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/** Files shaped like Omniglot's: 6 + 4 characters of 4 drawings, each with its own black box. */
final class TinyOmniglot {
  static final String BACKGROUND = "images_background";
  static final String EVALUATION = "images_evaluation";
  static final Map<String, byte[]> BACKGROUND_FILES = files(BACKGROUND, "Runic", 6, 0);
  static final Map<String, byte[]> EVALUATION_FILES = files(EVALUATION, "Old_(Kana)", 4, 6);
  static final byte[] BACKGROUND_ZIP = zip(BACKGROUND_FILES);
  static final byte[] EVALUATION_ZIP = zip(EVALUATION_FILES);

  private TinyOmniglot() {}

  /** Starts on 2-way 2-shot tasks, offline, with {@code home} as the place of publication. */
  static Tasksets.Builder builder(Path dataDir, Path cacheDir, URI home) {
    Omniglot.Edition edition =
        new Omniglot.Edition(
            home,
            List.of(
                new Omniglot.Part(BACKGROUND, 6, md5(BACKGROUND_ZIP)),
                new Omniglot.Part(EVALUATION, 4, md5(EVALUATION_ZIP))),
            4,
            new ClassSplit.Sizes(5, 2, 3));
    return new Tasksets.Builder(new Omniglot(dataDir, edition))
        .ways(2)
        .shots(2)
        .offline(true)
        .cacheDir(cacheDir);
  }

  static Tasksets.Builder builder(Path dataDir, Path cacheDir) {
    return builder(dataDir, cacheDir, dataDir.toUri());
  }

  static void writeZips(Path folder) throws IOException {
    write(folder, Map.of(BACKGROUND + ".zip", BACKGROUND_ZIP, EVALUATION + ".zip", EVALUATION_ZIP));
  }

  static void writeFolders(Path folder) throws IOException {
    write(folder, BACKGROUND_FILES);
    write(folder, EVALUATION_FILES);
  }

  static void write(Path folder, Map<String, byte[]> files) throws IOException {
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Path path = folder.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.write(path, file.getValue());
    }
  }

  static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  private static Map<String, byte[]> files(
      String part, String alphabet, int characters, int first) {
    Map<String, byte[]> files = new TreeMap<>();
    for (int character = 1; character <= characters; character++) {
      for (int drawing = 1; drawing <= 4; drawing++) {
        String name = part + "/" + alphabet + "/character0" + character + "/0" + drawing + ".png";
        files.put(name, png(4 * (first + character), 8 * drawing));
      }
    }
    return files;
  }

  static byte[] png(int boxWidth, int boxHeight) {
    BufferedImage image = new BufferedImage(105, 105, BufferedImage.TYPE_BYTE_BINARY);
    for (int y = 0; y < 105; y++) {
      for (int x = 0; x < 105; x++) {
        boolean ink = x >= 20 && x < 20 + boxWidth && y >= 30 && y < 30 + boxHeight;
        image.getRaster().setSample(x, y, 0, ink ? 0 : 1);
      }
    }
    return Album.png(image);
  }

  static byte[] zip(Map<String, byte[]> files) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static String md5(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
