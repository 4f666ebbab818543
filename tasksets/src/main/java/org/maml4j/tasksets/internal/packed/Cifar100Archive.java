package org.maml4j.tasksets.internal.packed;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.maml4j.formats.internal.arrays.NumpyArray;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.internal.images.ImageFormat;

/** CIFAR-100's own Python version: the pickles {@code train}, {@code test} and {@code meta}. */
final class Cifar100Archive {
  static final List<String> PARTS = List.of("train", "test", "meta");

  /** The largest has 155 MB, and twice that if Python 3 wrote it again under protocol 2. */
  private static final int LARGEST_PART = 512 << 20;

  private static final ImageStack IMAGE = new ImageStack(1, 32, 32, 3);

  private Cifar100Archive() {}

  private record Row(String file, NumpyArray data, int number) {
    /** A row holds a plane of each colour. */
    Picture picture(ImageFormat format) throws IOException {
      int bytes = IMAGE.imageBytes();
      byte[] planes = data.bytes((long) number * bytes, bytes);
      byte[] pixels = new byte[bytes];
      for (int i = 0; i < bytes; i++) {
        pixels[i] = planes[i % 3 * (bytes / 3) + i / 3];
      }
      return IMAGE.picture(pixels, format);
    }
  }

  private record Part(Path path, FileChannel content) {}

  static List<PackedClass> unpacked(List<Path> files, OpenFiles open) {
    return classes(
        files.stream()
            .map(file -> new Part(file, OpenFiles.reading(file, () -> open.channel(file))))
            .toList());
  }

  static List<PackedClass> packed(Path archive, OpenFiles open) throws IOException {
    Part[] parts = new Part[PARTS.size()];
    try (InputStream file = Files.newInputStream(archive);
        InputStream plain = new GZIPInputStream(file, 1 << 16);
        ArchiveInputStream<?> tar = new TarArchiveInputStream(plain)) {
      for (ArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        String name = entry.getName().substring(entry.getName().lastIndexOf('/') + 1);
        int part = PARTS.indexOf(name);
        if (part >= 0) {
          if (parts[part] != null || entry.getSize() > LARGEST_PART) {
            throw new IOException(
                "it holds several files %s, or one of over %s MB"
                    .formatted(name, LARGEST_PART >> 20));
          }
          parts[part] = new Part(archive.resolve(name), open.unpack(tar, LARGEST_PART));
        }
      }
      // The checksum comes after the last file.
      plain.transferTo(OutputStream.nullOutputStream());
    } catch (EOFException e) {
      throw new IOException("it ends early, as after a download that was cut short", e);
    }
    int absent = Arrays.asList(parts).indexOf(null);
    if (absent >= 0) {
      throw new IOException("it holds no file " + PARTS.get(absent));
    }
    return classes(List.of(parts));
  }

  /** A class's images are sorted by their file names, as they are in class folders. */
  private static List<PackedClass> classes(List<Part> parts) {
    Part meta = parts.get(2);
    Map<Long, String> names =
        OpenFiles.reading(
            meta.path(), () -> PickledDict.read(meta.content()).numbered("fine_label_names"));
    Map<String, List<Row>> rows = new TreeMap<>();
    for (Part part : parts.subList(0, 2)) {
      OpenFiles.reading(part.path(), () -> rows(PickledDict.read(part.content()), names))
          .forEach(
              (name, more) -> rows.computeIfAbsent(name, unused -> new ArrayList<>()).addAll(more));
    }
    List<PackedClass> classes = new ArrayList<>();
    rows.forEach(
        (name, own) -> {
          own.sort(Comparator.comparing(Row::file));
          classes.add(
              new PackedClass(
                  name, null, own.size(), (image, format) -> own.get(image).picture(format)));
        });
    return classes;
  }

  private static Map<String, List<Row>> rows(PickledDict part, Map<Long, String> names)
      throws IOException {
    NumpyArray data = part.bytes("data");
    long[] shape = data.shape();
    if (shape.length != 2 || shape[0] > ImageStack.MOST_IMAGES || shape[1] != IMAGE.imageBytes()) {
      throw new IOException(
          "data has the shape " + Arrays.toString(shape) + ", not [images, 3072]");
    }
    List<Long> labels = part.labels("fine_labels", (int) shape[0]);
    Map<Long, String> files =
        part.dict().containsKey("filenames") ? part.numbered("filenames") : Map.of();
    Map<String, List<Row>> rows = new HashMap<>();
    for (int row = 0; row < labels.size(); row++) {
      String name = names.get(labels.get(row));
      if (name == null) {
        throw new IOException("its label " + labels.get(row) + " has no name in meta");
      }
      rows.computeIfAbsent(name, unused -> new ArrayList<>())
          .add(new Row(files.getOrDefault((long) row, ""), data, row));
    }
    return rows;
  }
}
