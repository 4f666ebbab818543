package org.maml4j.experiments.internal.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.catalog.PluginJars;
import org.maml4j.experiments.internal.resolve.OwnOptions;
import org.maml4j.internal.torch.Torch;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.internal.images.OneSplit;

/**
 * All that another machine needs to rebuild a run's data, network and algorithm, and to tell that
 * they are the same.
 *
 * @param dataOptions those that the data was opened with; an evaluation's lack the augmentation
 * @param code the hash of the plugins' code; empty without plugins
 * @param jars the content of each {@code --plugin}, by its path on the driver
 */
public record ReplicaSpec(
    Map<String, Object> options,
    Map<String, Object> dataOptions,
    String fingerprint,
    String code,
    Map<String, byte[]> jars,
    List<OneSplit> only) {
  private static final String DATA_DIR = "data-dir";
  private static final List<String> PATHS = List.of(DATA_DIR, "runs-dir", "init");

  /** Describes a run with these options, on data that is open here. */
  public static ReplicaSpec of(Map<String, Object> options, OpenData data) {
    return new ReplicaSpec(
        portable(options),
        portable(data.spec().config().toMap()),
        data.tasksets().fingerprint(),
        data.spec().code(),
        PluginJars.read(data.spec().places().jars()),
        Stream.ofNullable(data.only()).toList());
  }

  /** An executor has another working directory, and computes on its own threads. */
  private static Map<String, Object> portable(Map<String, Object> options) {
    Map<String, Object> portable = new LinkedHashMap<>(options);
    portable.remove("backend");
    for (String name : PATHS) {
      portable.computeIfPresent(
          name,
          (unused, path) ->
              isSignature(name, path)
                  ? path
                  : Path.of(path.toString()).toAbsolutePath().toString());
    }
    return portable;
  }

  /** An {@code --init} that names no file is looked for among the runs. */
  private static boolean isSignature(String option, Object path) {
    return option.equals("init") && !Files.exists(Path.of(path.toString()));
  }

  /** Returns the run's options, with plugins that this machine can read. */
  public Config config() {
    return here(options);
  }

  private Config here(Map<String, Object> given) {
    Config config = Config.of(given);
    return jars.isEmpty() ? config : config.with(OwnOptions.JARS.name(), PluginJars.unpack(jars));
  }

  /** Opens this machine's copy of the data, which is never downloaded, and checks it. */
  public OpenData open() {
    Torch.forbidDownloads();
    OpenData data =
        OpenData.of(
            here(dataOptions).with("offline", true),
            only.isEmpty() ? null : only.get(0),
            Progress.SILENT);
    try {
      if (!data.spec().code().equals(code)) {
        throw new InputException(
            "The plugin's code is not the driver's. Give it with --plugin, and leave that jar as it"
                + " is until the run has started.");
      } else if (!data.tasksets().fingerprint().equals(fingerprint)) {
        throw new InputException(
            "The copy of %s in %s differs from the driver's: its fingerprint is %s instead of %s. Give every machine the same files."
                .formatted(data.name(), place(), data.tasksets().fingerprint(), fingerprint));
      }
      return data;
    } catch (InputException e) {
      data.close();
      throw e;
    }
  }

  private Object place() {
    return dataOptions.getOrDefault(
        DATA_DIR, System.getenv().getOrDefault("MAML_DATA_DIR", "the user's cache folder"));
  }
}
