package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.formats.internal.files.Json;

/** A run's {@code config.json}, which is checked as it is read. */
final class RunConfig {

  /** These only say where things are, so they may be edited once those have moved. */
  private static final List<String> PATHS = List.of("data-dir", "plugin", "runs-dir", "init");

  private RunConfig() {}

  static void write(Path file, Checkpoint.Origin origin, Map<String, Object> given) {
    ObjectNode config =
        Json.object().put("format", RunFolder.FORMAT).put("run", origin.signature());
    config.set("options", Json.tree(origin.options()));
    config.set("given", Json.tree(given));
    config.set("fingerprints", Json.tree(origin.fingerprints()));
    config.set("versions", Json.tree(origin.versions()));
    Disk.keepText(file, Json.indented(config.put(Checksum.KEY, checksum(config))));
  }

  static JsonNode read(Path file) {
    JsonNode config = Json.parseOrMissing(Disk.text(file));
    NewerFormatException.check(file, config.path("format").asText());
    if (!config.path("options").isObject()
        || !config.path("given").isObject()
        || !config.path("run").isTextual()) {
      throw new InputException(
          file + " is missing or damaged. Delete it, and the run's train command writes it again.");
    } else if (config.has(Checksum.KEY)
        ? !config.path(Checksum.KEY).asText().equals(checksum(config))
        : contradictsLog(file, config)) {
      throw edited(file);
    }
    return config;
  }

  static InputException edited(Path file) {
    return new InputException(
        file
            + " has been edited, and no longer describes its run. Undo the edit, or delete the"
            + " file, and the run's train command writes it again. To test under other options,"
            + " give them to eval.");
  }

  private static String checksum(JsonNode config) {
    ObjectNode content = config.deepCopy();
    content.retain("run", "options", "given", "fingerprints");
    content.withObjectProperty("options").remove(PATHS);
    content.withObjectProperty("given").remove(PATHS);
    return Checksum.of(content);
  }

  /** A config without a checksum has a witness: the log has the options of every start. */
  private static boolean contradictsLog(Path file, JsonNode config) {
    List<String> starts =
        TrainLog.of(file.resolveSibling(".")).starts().stream().map(RunConfig::ofResults).toList();
    return !starts.isEmpty() && !starts.contains(ofResults(config.path("options")));
  }

  private static String ofResults(JsonNode options) {
    return ofRoles(options, Set.of(Role.SIGNATURE, Role.LENGTH, Role.TESTING));
  }

  /** Hashes the options that have one of some roles, and any that is unknown. */
  static String ofRoles(JsonNode options, Set<Role> roles) {
    ObjectNode picked = options.deepCopy();
    picked.remove(
        Options.all().stream()
            .filter(option -> !roles.contains(option.role()))
            .map(Option::name)
            .toList());
    return Checksum.of(picked.remove(PATHS));
  }
}
