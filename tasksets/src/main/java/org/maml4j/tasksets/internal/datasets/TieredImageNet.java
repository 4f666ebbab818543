package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.PublishedLabeller;
import org.maml4j.tasksets.internal.packed.PackedForm;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.TieredClasses;

/** Finds tiered-ImageNet (Ren et al., 2018) on disk. */
public record TieredImageNet(Path dataDir) implements DataSet.Opener {
  public static final DataSpec SPEC =
      NamedImages.spec("tiered-imagenet", 84, Tasksets::tieredImageNet);

  @Override
  public DataSet open(Loading loading, Sampling sampling) {

    List<PackedForm> packed =
        new ArrayList<>(PackedForm.tiered("learn2learn", "SPLIT_images_png.pkl"));
    packed.addAll(PackedForm.tiered("MetaOptNet", "SPLIT_images.npz"));
    packed.add(PackedForm.HDF5_FILES);
    List<ImageForm> forms =
        ImageForm.packedOrFolders(new PublishedLabeller(TieredClasses.PUBLISHED), packed);
    return new NamedImages(
            SPEC, "tiered-ImageNet", List.of(SPEC.name()), forms, NamedImages.IMAGE_NET)
        .open(dataDir, loading, sampling);
  }
}
