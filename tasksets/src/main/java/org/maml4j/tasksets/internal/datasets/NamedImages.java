package org.maml4j.tasksets.internal.datasets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;

/**
 * Finds a published set of images on disk, in whichever form a researcher has it.
 *
 * @param folders the names that its folder or zip goes by, in any letter case and with any dashes
 * @param forms the first that a place holds whole is read
 * @param reason why it is not downloaded, as a clause
 */
record NamedImages(
    DataSpec spec, String title, List<String> folders, List<ImageForm> forms, String reason) {
  static final String IMAGE_NET = "ImageNet's licence forbids maml4j to download it";
  static final String NO_LICENCE = "it is never downloaded, as it states no licence";

  /**
   * As in {@code cub/cubirds200/CUB_200_2011}; and unpacking an archive often doubles its folder.
   */
  private static final int DEEPEST = 3;

  /** Declares a set with enough training classes for any preset, which lies in the data folder. */
  static DataSpec spec(String name, int size, Function<Path, Tasksets.Builder> opener) {
    return DataSpec.of(
            name,
            run ->
                opener.apply(
                    run.dataDir().orElseGet(() -> EnvironmentVariables.current().dataDir())))
        .images(3, size)
        .with(Trait.LARGE, Trait.USUAL_PLACE);
  }

  /** Tells whether a place is a folder or a zip. */
  static boolean isTree(Path place) {
    return Files.isDirectory(place) || (Files.exists(place) && isZip(place));
  }

  private static boolean isZip(Path place) {
    return place.toString().toLowerCase(Locale.ROOT).endsWith(".zip");
  }

  /** Tells whether a folder or zip has a name, however that is spelled. */
  static boolean isCalled(Path place, String name) {
    return ImageFolders.letters(String.valueOf(place.normalize().getFileName()))
        .replaceFirst("\\.zip$", "")
        .equals(ImageFolders.letters(name));
  }

  /** Opens it in a data folder, in its own folder, or in its one file. */
  DataSet open(Path dataDir, Loading given, Sampling sampling) {
    sampling.requireClassification();
    Path root = dataDir.toAbsolutePath();
    Loading loading = given.usually(ImageFormat.of(spec));
    for (Path place : places(root)) {
      for (ImageForm form : forms) {
        Optional<DataSet> data = form.open(spec.name(), place, loading, sampling);
        if (data.isPresent()) {
          return data.get();
        }
      }
      refusePartOfAForm(place);
    }
    if (Files.isRegularFile(root)) {
      throw new InputException(
          "--data-dir %s is a file. Give the folder that holds %s, unpacked if it is an archive."
              .formatted(root, title));
    }
    throw absent(root);
  }

  /** Returns where to look, in order: the innermost folders first, and zips last. */
  private List<Path> places(Path root) {
    List<Path> places = new ArrayList<>();
    addPlaces(root, DEEPEST, places);
    places.sort(Comparator.comparing(Files::isRegularFile));
    return places;
  }

  private void addPlaces(Path place, int depth, List<Path> places) {
    if (depth > 0 && Files.isDirectory(place)) {
      namesakesIn(place).forEach(child -> addPlaces(child, depth - 1, places));
    }
    if (Files.exists(place)) {
      places.add(place);
    }
  }

  private List<Path> namesakesIn(Path parent) {
    try (Stream<Path> children = Files.list(parent)) {
      List<Path> sorted =
          children
              .sorted(
                  Comparator.comparing((Path child) -> !child.endsWith(spec.name()))
                      .thenComparing(Path::toString))
              .toList();
      return folders.stream()
          .flatMap(name -> sorted.stream().filter(child -> isCalled(child, name) && isTree(child)))
          .toList();
    } catch (IOException e) {
      throw new InputException(
          parent + " cannot be listed: " + Causes.of(e) + ". Name another folder with --data-dir.",
          e);
    }
  }

  private void refusePartOfAForm(Path folder) {
    Optional<List<String>> lacking =
        forms.stream()
            .map(form -> form.lackingIn(folder))
            .filter(files -> !files.isEmpty())
            .min(Comparator.comparing(List::size));
    if (lacking.isPresent()) {
      throw new InputException(
          "%s in %s is incomplete: it lacks %s. Put the files of all three splits into that folder."
              .formatted(title, folder, String.join(", and ", lacking.get())));
    }
  }

  private DataNotFoundException absent(Path root) {
    return new DataNotFoundException(
        "%s is not in %s, and %s. These forms were looked for, in that folder and in its %s/:\n%sPut your copy into %s, unpacked if it is an archive of another form, or name another folder with --data-dir."
            .formatted(
                title,
                root,
                reason,
                String.join("/, ", folders),
                forms.stream()
                    .map(form -> "  " + form.summary() + "\n")
                    .collect(Collectors.joining()),
                isCalled(root, spec.name()) ? root : root.resolve(spec.name())));
  }
}
