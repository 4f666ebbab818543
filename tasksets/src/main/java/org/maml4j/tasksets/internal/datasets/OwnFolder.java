package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Files;
import java.nio.file.Path;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ClassLabeller;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;

/** A user's own folder or zip of images. Classes are dealt into splits if the files name none. */
public record OwnFolder(Path folder) implements DataSet.Opener {
  public static final DataSpec SPEC =
      DataSpec.of("folder", run -> Tasksets.folder(run.dataDir().orElseThrow(OwnFolder::unnamed)))
          .images(3, 84)
          .with(Trait.SEEDED_SPLITS, Trait.ANY_FOLDER);

  private static InputException unnamed() {
    return new InputException(
        "--dataset folder needs --data-dir. Give the folder or zip that holds a folder of images"
            + " for each class.");
  }

  @Override
  public DataSet open(Loading loading, Sampling sampling) {
    if (!Files.exists(folder)) {
      throw new DataNotFoundException(
          folder.toAbsolutePath()
              + " does not exist. Give --data-dir a folder or zip with one folder of images for"
              + " each class.");
    }
    try (FileTree tree = ImageFolders.openTree(folder)) {
      return ImageFolders.open(SPEC.name(), tree, ClassLabeller.NONE, loading, sampling);
    }
  }
}
