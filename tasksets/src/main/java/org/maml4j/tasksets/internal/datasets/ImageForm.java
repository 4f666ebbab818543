package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.formats.internal.pictures.Pictures;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.ClassLabeller;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.RawImages;
import org.maml4j.tasksets.internal.packed.PackedForm;
import org.maml4j.tasksets.internal.packed.PackedImages;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.FileClass;
import org.maml4j.tasksets.internal.splits.LeftOut;

/** One way in which a published set of images lies on disk. */
sealed interface ImageForm {
  /** Returns the files' names, for messages. */
  String summary();

  /** Opens the images, if a folder or file holds them in this form. */
  Optional<DataSet> open(String name, Path place, Loading loading, Sampling sampling);

  /** Returns the files that a folder lacks, if it has some of this form. */
  default List<String> lackingIn(Path folder) {
    return List.of();
  }

  /** Returns these packed forms. */
  static Stream<ImageForm> packed(ClassLabeller labeller, List<PackedForm> forms) {
    return forms.stream().map(form -> new Packed(form, labeller));
  }

  /** Returns these packed forms, and then that of split folders. */
  static List<ImageForm> packedOrFolders(ClassLabeller labeller, List<PackedForm> forms) {
    return Stream.concat(packed(labeller, forms), Stream.of(new SplitFolders(labeller))).toList();
  }

  /** A few files that hold many images each. */
  record Packed(PackedForm form, ClassLabeller labeller) implements ImageForm {
    @Override
    public String summary() {
      return form.summary();
    }

    @Override
    public List<String> lackingIn(Path folder) {
      return form.lackingIn(folder);
    }

    @Override
    public Optional<DataSet> open(String name, Path place, Loading loading, Sampling sampling) {
      Map<Split, List<Path>> files = form.filesIn(place);
      if (!Stream.of(Split.values()).filter(loading::needs).allMatch(files::containsKey)) {
        return Optional.empty();
      }
      return Optional.of(
          Photographs.open(
              name,
              Photographs.placeOf(place),
              PackedImages.stamp(files),
              () -> labeller.over(PackedImages.open(form, files, loading.cacheDir())),
              loading,
              sampling));
    }
  }

  /** Image files whose folders, lists or CSVs say their splits. */
  record SplitFolders(ClassLabeller labeller) implements ImageForm {
    @Override
    public String summary() {
      return "{train,val,test}/CLASS/, data/CLASS/ with splits/NAME/{train,val,test}.txt, or"
          + " images/ with train.csv, val.csv and test.csv";
    }

    @Override
    public Optional<DataSet> open(String name, Path place, Loading loading, Sampling sampling) {
      return NamedImages.isTree(place)
          ? ImageFolders.openWithSplits(name, place, labeller, loading, sampling)
          : Optional.empty();
    }
  }

  /**
   * A folder of image files for each class, which a published split is laid over.
   *
   * @param images gives the folder or zip to read, if a place is of this form
   * @param labeller gives the split, for that folder or zip
   */
  record WholeClasses(
      String summary, Function<Path, Optional<Path>> images, Function<Path, ClassLabeller> labeller)
      implements ImageForm {
    @Override
    public Optional<DataSet> open(String name, Path place, Loading loading, Sampling sampling) {
      return images
          .apply(place)
          .filter(NamedImages::isTree)
          .flatMap(
              path -> {
                try (FileTree tree = ImageFolders.openTree(path, Pictures::isImageName)) {
                  if (tree.names().isEmpty()) {
                    return Optional.empty();
                  }
                  LeftOut.report(tree, loading.progress()::warn);
                  return Optional.of(
                      Photographs.open(
                          name,
                          Photographs.placeOf(path) + " classes",
                          tree.stamp(),
                          () -> labeller.apply(path).over(classesOf(tree)),
                          loading,
                          sampling));
                }
              });
    }

    private static RawImages classesOf(FileTree tree) {
      Map<String, List<String>> folders =
          tree.names().stream()
              .sorted()
              .collect(
                  Collectors.groupingBy(
                      file -> FileTree.folderOf(file).replaceFirst("(?s).*/", ""),
                      TreeMap::new,
                      Collectors.toList()));
      List<String> loose = folders.remove("");
      if (folders.isEmpty()) {
        throw new InputException(
            tree.path() + " has no class folders. Put each class's images into one.");
      }
      List<FileClass> classes =
          folders.entrySet().stream()
              .map(each -> new FileClass(each.getKey(), null, each.getValue()))
              .toList();
      return new ImageFolders.Images(
          tree,
          classes,
          loose == null
              ? List.of()
              : List.of(
                  "%s images beside the class folders of %s are left out."
                      .formatted(loose.size(), tree.path())));
    }
  }
}
