package org.maml4j.experiments.plugin;

import java.nio.file.Path;
import java.util.Optional;
import org.maml4j.tasksets.Tasksets;

/** Classes of images for {@code --dataset}: 84 × 84 colour, unless its defaults say otherwise. */
public non-sealed interface DataSetPlugin extends Plugin {
  /**
   * Says where the images come from, as with {@code Tasksets.of(…)}. The run sets the rest.
   *
   * @param dataDir {@code --data-dir}, if it was given
   */
  Tasksets.Builder create(Optional<Path> dataDir, PluginOptions options);
}
