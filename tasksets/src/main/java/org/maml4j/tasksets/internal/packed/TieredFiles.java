package org.maml4j.tasksets.internal.packed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.formats.internal.arrays.NumpyArray;
import org.maml4j.formats.internal.arrays.Unpickler;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.formats.internal.files.Text;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.splits.TieredClasses;

/** A split of tiered-ImageNet as a file of images and a pickle of labels. */
final class TieredFiles {
  private TieredFiles() {}

  /**
   * Reads the images, the labels, and if they follow, the lists of ImageNet's class names and
   * synsets. With those, classes are named by synset.
   */
  static List<PackedClass> classes(List<Path> files, Split split, OpenFiles open)
      throws IOException {
    Path path = files.get(0);
    int count;
    PackedClass.Pixels all;
    if (path.toString().endsWith(".npz")) {
      NpzImages images = NpzImages.open(path, open);
      count = images.stack().images();
      all = images;
    } else {
      List<NumpyArray> images = Unpickler.readArrays(open.channel(path));
      count = images.size();
      all =
          (row, format) -> format.decode(imageFile(images.get(row)), "Row " + row + " of " + path);
    }
    Path labels = files.get(1);
    List<PackedClass> classes =
        OpenFiles.reading(
            labels,
            () -> PickledDict.read(open.channel(labels)).labelled(count, all, split, Map.of()));
    return files.size() == 2
        ? classes
        : bySynset(classes, lines(files.get(2)), lines(files.get(3)));
  }

  private static byte[] imageFile(NumpyArray array) throws IOException {
    if (!array.type().name().equals("uint8")) {
      throw new IOException("it holds " + array.type().name() + ", not uint8");
    }
    FileTree.requireReadable(array.size());
    return array.bytes(0, (int) array.size());
  }

  private static List<String> lines(Path file) {
    return OpenFiles.reading(
        file,
        () -> {
          FileTree.requireReadable(Files.size(file));
          return Text.decode(Files.readAllBytes(file)).lines().map(String::strip).toList();
        });
  }

  /** ImageNet has two classes "crane", but tiered-ImageNet only one of them. */
  private static List<PackedClass> bySynset(
      List<PackedClass> classes, List<String> names, List<String> synsets) {
    Map<String, String> byName = new HashMap<>();
    for (int line = 0; line < Math.min(names.size(), synsets.size()); line++) {
      if (TieredClasses.PUBLISHED.find(synsets.get(line)).isPresent()) {
        byName.put(names.get(line), synsets.get(line));
      }
    }
    return classes.stream()
        .map(
            each ->
                new PackedClass(
                    byName.getOrDefault(each.name(), each.name()),
                    each.parent(),
                    each.images(),
                    each.pixels()))
        .toList();
  }
}
