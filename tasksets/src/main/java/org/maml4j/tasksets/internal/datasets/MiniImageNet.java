package org.maml4j.tasksets.internal.datasets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.packed.PackedForm;
import org.maml4j.tasksets.internal.packed.PackedImages;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;

/** Finds mini-ImageNet (Vinyals et al., 2016) on disk, in whichever form a researcher has it. */
public final class MiniImageNet implements DataSet.Opener {
  public static final DataSpec SPEC =
      DataSpec.of(
              "mini-imagenet",
              run -> run.dataDir().map(Tasksets::miniImageNet).orElseGet(Tasksets::miniImageNet))
          .images(3, 84)
          .with(Trait.LARGE, Trait.USUAL_PLACE);

  private static final String NAME = SPEC.name();

  private final Path dataDir;

  /** Takes the folder that holds {@code mini-imagenet/}, or that folder itself. */
  public MiniImageNet(Path dataDir) {
    this.dataDir = dataDir.toAbsolutePath();
  }

  @Override
  public DataSet open(Loading given, Sampling sampling) {
    sampling.requireClassification();
    Loading loading = given.usually(ImageFormat.of(SPEC));
    if (Files.exists(dataDir) && !Files.isDirectory(dataDir)) {
      throw new InputException(
          "--data-dir "
              + dataDir
              + " is a file. Give the folder that holds mini-ImageNet, unpacked if it is an"
              + " archive.");
    }
    for (Path folder : folders()) {
      Optional<DataSet> data =
          openPacked(folder, loading, sampling)
              .or(() -> ImageFolders.openWithSplits(NAME, folder, loading, sampling));
      if (data.isPresent()) {
        return data.get();
      }
      refusePartOfAForm(folder);
    }
    throw absent();
  }

  /** Returns where to look, in order. Unpacking an archive often doubles its folder. */
  private List<Path> folders() {
    List<Path> folders = new ArrayList<>();
    if (Files.isDirectory(dataDir)) {
      for (Path folder : namesakesIn(dataDir)) {
        folders.addAll(namesakesIn(folder));
        folders.add(folder);
      }
      folders.add(dataDir);
    }
    return folders;
  }

  private static List<Path> namesakesIn(Path parent) {
    try (Stream<Path> children = Files.list(parent)) {
      return children
          .filter(child -> isNamesake(child) && Files.isDirectory(child))
          .sorted(
              Comparator.comparing((Path child) -> !child.endsWith(NAME))
                  .thenComparing(Path::toString))
          .toList();
    } catch (IOException e) {
      throw new InputException(
          parent + " cannot be listed: " + Causes.of(e) + ". Name another folder with --data-dir.",
          e);
    }
  }

  private static boolean isNamesake(Path path) {
    String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    return name.matches("mini[-_ ]?image[-_ ]?net");
  }

  private static Optional<DataSet> openPacked(Path folder, Loading loading, Sampling sampling) {
    for (PackedForm form : PackedForm.values()) {
      Map<Split, Path> files = form.filesIn(folder);
      if (Stream.of(Split.values()).filter(loading::needs).allMatch(files::containsKey)) {
        String stamp = PackedImages.stamp(files);
        return Optional.of(
            Photographs.open(
                NAME,
                Photographs.placeOf(folder),
                stamp,
                () -> PackedImages.open(form, files),
                loading,
                sampling));
      }
    }
    return Optional.empty();
  }

  private static void refusePartOfAForm(Path folder) {
    for (PackedForm form : PackedForm.values()) {
      Map<Split, Path> files = form.filesIn(folder);
      if (!files.isEmpty()) {
        String missing =
            Arrays.stream(Split.values())
                .filter(split -> !files.containsKey(split))
                .map(split -> String.join(" or ", form.names(split)))
                .collect(Collectors.joining(", and "));
        throw new InputException(
            "mini-ImageNet in "
                + folder
                + " is incomplete: it lacks "
                + missing
                + ". Put the files of all three splits into that folder.");
      }
    }
  }

  private DataNotFoundException absent() {
    String packed =
        Arrays.stream(PackedForm.values())
            .map(form -> "  " + form.summary() + "\n")
            .collect(Collectors.joining());
    return new DataNotFoundException(
        "mini-ImageNet is not in "
            + dataDir
            + ", and ImageNet's licence forbids maml4j to download it. These forms were looked"
            + " for, in that folder and in its mini-imagenet/ (or miniImageNet/, mini_imagenet/):\n"
            + "  train.csv, val.csv and test.csv, with images/\n"
            + "  {train,val,test}/CLASS/, or data/CLASS/ with splits/NAME/{train,val,test}.txt\n"
            + packed
            + "Put your copy into "
            + (isNamesake(dataDir) ? dataDir : dataDir.resolve(NAME))
            + ", unpacked if it is an archive, or name another folder with --data-dir.");
  }
}
