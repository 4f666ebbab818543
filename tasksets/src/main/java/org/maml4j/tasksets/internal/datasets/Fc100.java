package org.maml4j.tasksets.internal.datasets;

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
import org.maml4j.tasksets.internal.splits.Cifar100Classes;

/** Finds FC100 (Oreshkin et al., 2018) on disk, or the CIFAR-100 that it is made of. */
public record Fc100(Path dataDir) implements DataSet.Opener {
  public static final DataSpec SPEC = NamedImages.spec("fc100", 32, Tasksets::fc100);

  @Override
  public DataSet open(Loading loading, Sampling sampling) {

    ClassLabeller labeller = new PublishedLabeller(Cifar100Classes.FC100);
    List<ImageForm> forms =
        new ArrayList<>(
            ImageForm.packedOrFolders(
                labeller,
                PackedForm.cifar100("FC100_SPLIT.pickle", "fc100", Cifar100Classes.FC100)));
    // Before the split folders: the split that comes with these is that of CIFAR-FS.
    forms.add(
        forms.size() - 1,
        new ImageForm.WholeClasses(
            "cifar100.zip or cifar100/, with a folder for each class",
            place -> Optional.of(place).filter(Fc100::isCifarFs),
            images -> labeller));
    List<String> folders = List.of(SPEC.name(), "cifar100", "cifar-100-python", "cifar-fs");
    return new NamedImages(SPEC, "FC100", folders, forms, NamedImages.NO_LICENCE)
        .open(dataDir, loading, sampling);
  }

  private static boolean isCifarFs(Path place) {
    return NamedImages.isCalled(place, "cifar100") || NamedImages.isCalled(place, "cifar-fs");
  }
}
