package org.maml4j.experiments.internal.resolve;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.PluginLoader;
import org.maml4j.models.internal.TracedModule;

/**
 * {@code --model PATH}, which stands for {@code --plugin PATH --model NAME}. A run stores that long
 * form, so the file is trusted, hashed and sent to a cluster as a jar is.
 */
final class ModuleFile {
  private static final String MODEL = "model";

  private ModuleFile() {}

  /** Tells a path from a name, which may have a dot but has no folder. */
  static boolean isNamedBy(String text) {
    return text.contains("/")
        || text.contains("\\")
        || text.matches("(?i).*\\.pth?")
        || (text.contains(".") && new File(text).isFile());
  }

  /** Returns the long form, in which the file replaces any other module. */
  static Config expand(Config config) {
    if (!(config.toMap().get(MODEL) instanceof String text) || !isNamedBy(text)) {
      return config;
    } else if (!new File(text).isFile()) {
      throw new InputException("--model %s: there is no such file.".formatted(text));
    } else if (!TracedModule.mayBe(Path.of(text))) {
      throw new InputException(
          "--model %s is not a file that maml4j_torch.py exported. Give a file of weights to --init, and a jar to --plugin."
              .formatted(text));
    }
    List<String> files = new ArrayList<>(OwnOptions.jars(config.toMap()));
    files.removeIf(file -> new File(file).isFile() && TracedModule.mayBe(Path.of(file)));
    files.add(text);
    return OwnOptions.withJars(config, files)
        .with(MODEL, PluginLoader.module(Path.of(text)).spec().name());
  }

  /** Refuses the short form in a run's config, where it would run a file that nobody named. */
  static void refuseIn(Path runConfig, Config config) {
    if (config.toMap().get(MODEL) instanceof String text && isNamedBy(text)) {
      throw new InputException(
          "%s has the file %s as its model, which was not loaded, because it can run any code. If you trust it, take it out there and give it to --model."
              .formatted(runConfig, text));
    }
  }
}
