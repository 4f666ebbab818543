package org.maml4j.tasksets.internal.datasets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.formats.internal.pictures.Pictures;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.ClassLabeller;
import org.maml4j.tasksets.internal.images.Gallery;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.OneSplit;
import org.maml4j.tasksets.internal.images.RawClass;
import org.maml4j.tasksets.internal.images.RawImages;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.ClassFolders;
import org.maml4j.tasksets.internal.splits.ClassSplit;
import org.maml4j.tasksets.internal.splits.FileClass;
import org.maml4j.tasksets.internal.splits.LeftOut;
import org.maml4j.tasksets.internal.splits.SplitFiles;

/** Opens a folder or zip of image files, in whichever way it says their classes and splits. */
final class ImageFolders {

  private ImageFolders() {}

  /**
   * Opens the images if there are any, and split folders, lists or CSVs come with them. A split
   * that is needed and missing is an error.
   */
  static Optional<DataSet> openWithSplits(
      String name, Path folder, ClassLabeller labeller, Loading loading, Sampling sampling) {
    if (!Files.exists(folder) || (Files.isDirectory(folder) && !isHomeOf(name, folder))) {
      return Optional.empty();
    }
    try (FileTree tree = openTree(folder)) {
      List<String> images = tree.names().stream().filter(Pictures::isImageName).toList();
      if (images.isEmpty()) {
        return Optional.empty();
      }
      Set<Split> listed = SplitFiles.in(tree).keySet();
      Set<Split> splits = listed.size() > 1 ? listed : ClassFolders.splits(tree, images);
      if (splits.isEmpty()) {
        splits = SplitFiles.lone(tree, images).map(Set::of).orElse(Set.of());
      }
      if (splits.isEmpty()) {
        return Optional.empty();
      }
      for (Split split : Split.values()) {
        if (loading.needs(split) && !splits.contains(split)) {
          throw new InputException(
              ("%s in %s is incomplete: it lacks the %s split. Add that split's %s, or read the"
                      + " rest with --dataset folder.")
                  .formatted(
                      name, folder, ClassSplit.word(split), !listed.isEmpty() ? "file" : "folder"));
        }
      }
      return Optional.of(open(name, tree, labeller, loading, sampling));
    }
  }

  /** A folder of other data sets must be neither searched nor taken for the one asked for. */
  private static boolean isHomeOf(String name, Path folder) {
    if (letters(String.valueOf(folder.getFileName())).equals(letters(name))) {
      return true;
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .map(child -> child.getFileName().toString())
          .anyMatch(
              child ->
                  child.equalsIgnoreCase("splits")
                      || ClassSplit.named(child).or(() -> SplitFiles.splitOf(child)).isPresent());
    } catch (IOException e) {
      throw unreadable(folder, e);
    }
  }

  static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
  }

  private static InputException unreadable(Path path, IOException e) {
    return new InputException(
        path + " cannot be read: " + Causes.of(e) + ". Repair it, or name another --data-dir.", e);
  }

  static FileTree openTree(Path path) {
    return openTree(path, SplitFiles::isData);
  }

  static FileTree openTree(Path path, Predicate<String> wanted) {
    try {
      return FileTree.open(path, wanted);
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  static DataSet open(
      String name, FileTree tree, ClassLabeller labeller, Loading loading, Sampling sampling) {
    Progress progress = loading.progress();
    LeftOut.report(tree, progress::warn);
    List<String> images = tree.names().stream().filter(Pictures::isImageName).sorted().toList();
    Optional<Split> lone = SplitFiles.lone(tree, images);
    Optional<Split> whole = lone.filter(split -> isTakenWhole(split, tree, images, loading.only()));
    DataSet data =
        Photographs.open(
            name,
            Photographs.placeOf(tree.path()) + whole.map(split -> " " + split).orElse(""),
            tree.stamp(),
            () -> labeller.over(images(tree, images, whole, progress)),
            loading,
            sampling);
    if (whole.isPresent()) {
      progress.warn(
          "%s holds only a %s split, so all its %s classes are used. The data and train commands would deal them."
              .formatted(
                  tree.path(),
                  ClassSplit.word(whole.get()),
                  data.description().classNames().size()));
    } else if (lone.isPresent()) {
      Gallery dealt = data.gallery();
      progress.warn(
          ("%s holds only a %s split. Its %s classes are dealt: %s for training, %s for validation"
                  + " and %s for testing. Only eval and extract, with a run that was trained"
                  + " elsewhere, take them all as that split.")
              .formatted(
                  tree.path(),
                  ClassSplit.word(lone.get()),
                  data.description().classNames().size(),
                  dealt.classes(Split.TRAIN).size(),
                  dealt.classes(Split.VALIDATION).size(),
                  dealt.classes(Split.TEST).size()));
    }
    return data;
  }

  /**
   * A lone split is dealt for training, and then stays dealt for the run that was trained on it.
   */
  private static boolean isTakenWhole(
      Split lone, FileTree tree, List<String> images, @Nullable OneSplit only) {
    if (only == null || only.split() != lone) {
      return false;
    }
    List<String> dealt =
        SplitFiles.classes(tree, images, unheard -> {}).stream().map(FileClass::name).toList();
    return dealt.size() < 2 || !only.wasTrainedOn(dealt);
  }

  private static Images images(
      FileTree tree, List<String> images, Optional<Split> whole, Progress progress) {
    List<String> warnings = new ArrayList<>();
    try {
      return new Images(tree, classes(tree, images, whole, warnings::add), warnings);
    } catch (InputException e) {
      // What was left out may be the error's cause.
      warnings.forEach(progress::warn);
      throw e;
    }
  }

  private static List<FileClass> classes(
      FileTree tree, List<String> images, Optional<Split> whole, Consumer<String> warn) {
    if (images.isEmpty()) {
      throw new InputException(
          tree.path()
              + " holds no "
              + Pictures.FORMATS
              + " file. Give --data-dir a folder or zip with one"
              + " folder of images for each class.");
    }
    List<FileClass> classes =
        whole.isPresent()
            ? SplitFiles.classesOf(whole.get(), tree, images, warn)
            : SplitFiles.classes(tree, images, warn);
    if (classes.size() < 2) {
      throw new InputException(
          ("%s has images of %s, but tasks need more. Give --data-dir a folder or zip with one"
                  + " folder of images for each class, or with train.csv, val.csv and test.csv.")
              .formatted(tree.path(), classes.isEmpty() ? "no class" : "one class"));
    }
    // Data that is all "train" has not been split.
    return classes.stream().allMatch(each -> each.split() == Split.TRAIN)
        ? classes.stream().map(each -> each.in(null)).toList()
        : classes;
  }

  /** Classes of image files in a tree. */
  record Images(FileTree tree, List<FileClass> listed, List<String> notes) implements RawImages {
    @Override
    public List<String> warnings() {
      return notes;
    }

    @Override
    public List<RawClass> classes() {
      return listed.stream()
          .map(each -> new RawClass(each.name(), each.split(), each.files().size()))
          .toList();
    }

    @Override
    public String file(int classIndex, int image) {
      return listed.get(classIndex).files().get(image);
    }

    @Override
    public Picture image(int classIndex, int image, ImageFormat format) {
      String name = file(classIndex, image);
      try {
        return format.decode(tree.read(name), tree.locate(name));
      } catch (IOException e) {
        throw new InputException(tree.locate(name) + " cannot be read: " + Causes.of(e) + ".", e);
      }
    }
  }
}
