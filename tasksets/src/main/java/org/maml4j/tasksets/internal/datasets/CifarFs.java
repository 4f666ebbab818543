package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;

/** Finds CIFAR-FS (Bertinetto et al., 2019) on disk. */
public record CifarFs(Path dataDir) implements DataSet.Opener {
  public static final DataSpec SPEC =
      DataSpec.of(
              "cifar-fs", run -> run.dataDir().map(Tasksets::cifarFs).orElseGet(Tasksets::cifarFs))
          .images(3, 32)
          .with(Trait.LARGE, Trait.USUAL_PLACE);

  private static final String NAME = SPEC.name();

  /** A zip comes before its folder: it is quicker to check, and cannot be half unpacked. */
  private static final List<String> OWN_NAMES = List.of("cifar100.zip", "cifar-fs.zip", "cifar100");

  @Override
  public DataSet open(Loading loading, Sampling sampling) {
    Loading small = loading.usually(ImageFormat.of(SPEC));
    for (Path place : places()) {
      Optional<DataSet> data = ImageFolders.openWithSplits(NAME, place, small, sampling);
      if (data.isPresent()) {
        return data.get();
      }
    }
    throw new DataNotFoundException(
        ("CIFAR-FS is not in %s, and it is never downloaded, as it states no licence. Put"
                + " cifar100.zip (data/<class>/ with splits/bertinetto/{train,val,test}.txt),"
                + " zipped or unpacked, or the folders {train,val,test}/<class>/ into %s, or name"
                + " another folder with --data-dir.")
            .formatted(dataDir.toAbsolutePath(), ownFolder()));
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
