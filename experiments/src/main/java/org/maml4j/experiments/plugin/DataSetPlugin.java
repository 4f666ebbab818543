package org.maml4j.experiments.plugin;

import java.nio.file.Path;
import java.util.Optional;
import org.maml4j.experiments.internal.catalog.PluginSpecs;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;

/** Classes of images for {@code --dataset}: 84 × 84 colour, unless its defaults say otherwise. */
public non-sealed interface DataSetPlugin extends Plugin {
  /**
   * Says where the images come from, as with {@code Tasksets.of(…)}. The run sets the rest.
   *
   * @param dataDir {@code --data-dir}, if it was given
   */
  default Tasksets.Builder create(Optional<Path> dataDir, PluginOptions options) {
    throw PluginSpecs.incomplete(this);
  }

  /** Declares the data set: by default, what {@link #create} opens, split by a seed. */
  default DataSpec dataSpec() {
    return PluginSpecs.describe(
        this,
        name ->
            DataSpec.of(name, run -> create(run.dataDir(), PluginSpecs.options(run)))
                .images(3, 84)
                .with(Trait.SEEDED_SPLITS, Trait.ANY_FOLDER));
  }
}
