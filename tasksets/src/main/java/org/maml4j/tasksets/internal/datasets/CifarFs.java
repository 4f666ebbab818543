package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ClassLabeller;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.PublishedLabeller;
import org.maml4j.tasksets.internal.packed.PackedForm;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.Cifar100Classes;

/** Finds CIFAR-FS (Bertinetto et al., 2019) on disk. */
public record CifarFs(Path dataDir) implements DataSet.Opener {
  public static final DataSpec SPEC = NamedImages.spec("cifar-fs", 32, Tasksets::cifarFs);
  private static final String NAME = SPEC.name();

  /** A zip comes before its folder: it is quicker to check, and cannot be half unpacked. */
  private static final List<String> OWN_NAMES = List.of("cifar100.zip", "cifar-fs.zip", "cifar100");

  @Override
  public DataSet open(Loading loading, Sampling sampling) {
    Loading small = loading.usually(ImageFormat.of(SPEC));
    for (Path place : places()) {
      Optional<DataSet> data =
          ImageFolders.openWithSplits(NAME, place, ClassLabeller.NONE, small, sampling);
      if (data.isPresent()) {
        return data.get();
      }
    }
    List<ImageForm> packed =
        ImageForm.packed(
                new PublishedLabeller(Cifar100Classes.CIFAR_FS),
                PackedForm.cifar100("CIFAR_FS_SPLIT.pickle", NAME, Cifar100Classes.CIFAR_FS))
            .toList();
    String reason =
        NamedImages.NO_LICENCE
            + ". It may be cifar100.zip (data/CLASS/ with splits/bertinetto/{train,val,test}.txt),"
            + " zipped or unpacked, or the folders {train,val,test}/CLASS/";
    return new NamedImages(
            SPEC, "CIFAR-FS", List.of(NAME, "cifar100", "cifar-100-python"), packed, reason)
        .open(dataDir, small, sampling);
  }

  private Path ownFolder() {
    Path root = dataDir.toAbsolutePath().normalize();
    return root.endsWith(NAME) ? root : root.resolve(NAME);
  }

  /** The data folder itself counts only under a name that says what it is. */
  private List<Path> places() {
    Path root = dataDir.toAbsolutePath().normalize();
    return Stream.of(
            OWN_NAMES.stream().map(ownFolder()::resolve),
            Stream.of(ownFolder()),
            OWN_NAMES.stream().map(root::resolve),
            OWN_NAMES.stream().filter(root::endsWith).map(name -> root),
            Stream.of(root).filter(path -> Files.exists(path.resolve("splits/bertinetto"))))
        .flatMap(paths -> paths)
        .distinct()
        .filter(Files::exists)
        .toList();
  }
}
