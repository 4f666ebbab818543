package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ClassLabeller;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.PublishedLabeller;
import org.maml4j.tasksets.internal.packed.PackedForm;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.CubClasses;
import org.maml4j.tasksets.internal.splits.PublishedClasses;

/** Finds the birds of CUB-200-2011 (Wah et al., 2011) on disk. */
public record Cub(Path dataDir) implements DataSet.Opener {
  public static final DataSpec SPEC = NamedImages.spec("cub", 84, Tasksets::cub);

  private static final String LEARN2LEARN = "cubirds200";
  private static final String RELEASE = "CUB_200_2011";

  @Override
  public DataSet open(Loading loading, Sampling sampling) {

    List<ImageForm> forms =
        new ArrayList<>(
            ImageForm.packedOrFolders(ClassLabeller.NONE, List.of(PackedForm.HDF5_FILES)));
    forms.add(
        new ImageForm.WholeClasses(
            "CUB_200_2011/images/CLASS/, or CUB_200_2011.zip", Cub::images, Cub::labeller));
    List<String> folders = List.of(SPEC.name(), LEARN2LEARN, RELEASE);
    return new NamedImages(
            SPEC,
            "CUB",
            folders,
            forms,
            "it is never downloaded, as its photographers keep their rights")
        .open(dataDir, loading, sampling);
  }

  private static Optional<Path> images(Path place) {
    boolean isRelease =
        NamedImages.isCalled(place, RELEASE)
            || NamedImages.isCalled(place, SPEC.name())
            || Files.exists(place.resolve("images.txt"));
    return Optional.of(Files.isDirectory(place) ? place.resolve("images") : place)
        .filter(images -> isRelease);
  }

  /** The release splits no classes, and two splits are in use, so the choice is said. */
  private static ClassLabeller labeller(Path images) {
    boolean isLearn2Learns = images.normalize().endsWith(Path.of(LEARN2LEARN, RELEASE, "images"));
    PublishedClasses split = isLearn2Learns ? CubClasses.META_DATASET : CubClasses.HILLIARD;
    return (classes, warn) -> {
      warn.accept(
          "%s names no splits, so %s is used, as %s %s/. For another, put train.txt, val.txt and test.txt beside images/."
              .formatted(
                  images,
                  split.title(),
                  isLearn2Learns ? "always in learn2learn's" : "everywhere but in learn2learn's",
                  LEARN2LEARN));
      return new PublishedLabeller(split, CubClasses::number).label(classes, warn);
    };
  }
}
