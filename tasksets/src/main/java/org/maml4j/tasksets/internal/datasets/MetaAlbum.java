package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ClassLabeller;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.RawImages;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.AlbumLabels;

/**
 * One data set of Meta-Album (Ullah et al., 2022). It names no splits, so its classes are dealt.
 */
public record MetaAlbum(Path place) implements DataSet.Opener {
  private static final String REMEDY =
      "Give --data-dir the folder or zip of one Meta-Album data set, with labels.csv and images/."
          + " It is never downloaded.";

  public static final DataSpec SPEC =
      DataSpec.of(
              "meta-album",
              run ->
                  Tasksets.metaAlbum(
                      run.dataDir()
                          .orElseThrow(
                              () ->
                                  new InputException(
                                      "--dataset meta-album needs --data-dir. " + REMEDY))))
          .images(3, 128)
          .with(Trait.SEEDED_SPLITS, Trait.ANY_FOLDER);

  @Override
  public DataSet open(Loading given, Sampling sampling) {
    Loading loading = given.usually(ImageFormat.of(SPEC));
    if (Files.exists(place)) {
      try (FileTree tree = ImageFolders.openTree(place, AlbumLabels::isData)) {
        Optional<String> table = AlbumLabels.tableIn(tree);
        if (table.isPresent()) {
          return Photographs.open(
              SPEC.name(),
              Photographs.placeOf(place),
              tree.stamp(),
              () -> images(tree, AlbumLabels.read(tree, table.get())),
              loading,
              sampling);
        }
      }
    }
    return ImageFolders.openWithSplits(SPEC.name(), place, ClassLabeller.NONE, loading, sampling)
        .orElseThrow(
            () ->
                new DataNotFoundException(
                    "There is no labels.csv in " + place.toAbsolutePath() + ". " + REMEDY));
  }

  private static RawImages images(FileTree tree, AlbumLabels labels) {
    ClassLabeller parents =
        (classes, warn) ->
            classes.stream().map(each -> each.under(labels.parentOf(each.name()))).toList();
    return parents.over(new ImageFolders.Images(tree, labels.classes(), labels.warnings()));
  }
}
