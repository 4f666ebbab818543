package org.maml4j.experiments.internal.resolve;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.PluginTrust;
import org.maml4j.experiments.internal.options.ConfigFile;
import org.maml4j.tasksets.internal.datasets.Omniglot;

/** Takes options from a run's folder, less what would act on this machine in a stranger's name. */
public final class RecordedOptions implements ConfigFile.Runs {
  @Override
  public Config recorded(Path file, Config given, Config resolved, @Nullable String code) {
    ModuleFile.refuseIn(file, given);
    ModuleFile.refuseIn(file, resolved);
    List<String> jars = PluginTrust.admit(OwnOptions.jars(given.toMap()), file, code);
    return ConfigStack.ofRun(OwnOptions.withJars(local(given, resolved), jars), resolved);
  }

  @Override
  public Config written(Path file, Config options) {
    if (!Files.exists(file.resolveSibling("checkpoints/last.safetensors"))) {
      return options;
    }
    ModuleFile.refuseIn(file, options);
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
    String name = DataOptions.DATASET.option().name();
    Object dataset =
        given.toMap().getOrDefault(name, resolved.toMap().getOrDefault(name, Omniglot.SPEC.name()));
    return given.toMap().get(DataOptions.DATA_DIR.name()) instanceof String dir
            && DataOptions.isVacant(dataset, Path.of(dir))
        ? local.without(DataOptions.DATA_DIR.name())
        : local;
  }
}
