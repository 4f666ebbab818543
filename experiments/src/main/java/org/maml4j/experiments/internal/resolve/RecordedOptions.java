package org.maml4j.experiments.internal.resolve;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.experiments.internal.catalog.PluginTrust;
import org.maml4j.experiments.internal.options.ConfigFile;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataSpec;

/** Takes options from a run's folder, less what would act on this machine in a stranger's name. */
public final class RecordedOptions implements ConfigFile.Runs {
  @Override
  public Config recorded(Path file, Config given, Config resolved, @Nullable String code) {
    List<String> jars = PluginTrust.admit(OwnOptions.jars(given.toMap()), file, code);
    return ConfigStack.ofRun(OwnOptions.withJars(local(given, resolved), jars), resolved);
  }

  @Override
  public Config written(Path file, Config options) {
    if (!Files.exists(file.resolveSibling("checkpoints/last.safetensors"))) {
      return options;
    }
    return OwnOptions.withJars(
        local(options, options), PluginTrust.admitNamed(OwnOptions.jars(options.toMap()), file));
  }

  private static Config local(Config given, Config resolved) {
    Config local =
        given
            .without("mirror")
            .without(RunOptions.RUNS_DIR.name())
            .without(RunOptions.FRESH.name())
            .without("backend");
    Object dataset = resolved.toMap().get(DataOptions.DATASET.option().name());
    return given.toMap().get(DataOptions.DATA_DIR.name()) instanceof String dir
            && invitesDownload(dataset, dir)
        ? local.without(DataOptions.DATA_DIR.name())
        : local;
  }

  /** Tells whether a data set that has a usual place might instead be downloaded to this folder. */
  private static boolean invitesDownload(@Nullable Object dataset, String dir) {
    return Catalog.find(DataSpec.class, String.valueOf(dataset))
        .filter(spec -> spec.has(Trait.USUAL_PLACE))
        .filter(spec -> !Files.exists(Path.of(dir)))
        .isPresent();
  }
}
