package org.maml4j.tasksets.internal.datasets;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ClassLabeller;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.packed.PackedForm;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;

/** Finds mini-ImageNet (Vinyals et al., 2016) on disk. */
public record MiniImageNet(Path dataDir) implements DataSet.Opener {
  public static final DataSpec SPEC = NamedImages.spec("mini-imagenet", 84, Tasksets::miniImageNet);

  @Override
  public DataSet open(Loading loading, Sampling sampling) {

    List<ImageForm> forms =
        ImageForm.packedOrFolders(
            ClassLabeller.NONE,
            List.of(
                PackedForm.pickles(
                        "learn2learn", "mini-imagenet-cache-SPLIT.pkl", split -> Map.of())
                    .calling(Split.VALIDATION, "validation", "val"),
                PackedForm.pickles(
                        "MetaOptNet", "miniImageNet_category_split_SPLIT.pickle", split -> Map.of())
                    .calling(Split.TRAIN, "train_phase_train"),
                PackedForm.HDF5_PIXELS));
    return new NamedImages(
            SPEC, "mini-ImageNet", List.of(SPEC.name()), forms, NamedImages.IMAGE_NET)
        .open(dataDir, loading, sampling);
  }
}
