package org.maml4j.experiments.internal.options;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.formats.internal.files.Text;

/**
 * Reads options from a user's file, a run's {@code config.json}, or the built-in presets.
 *
 * @param options finds an option by name, or refuses the name
 * @param runs decides what is taken from a run's folder
 */
public record ConfigFile(Function<String, Option<?>> options, Runs runs) {
  /** What is taken from files that may be part of someone else's run. */
  public interface Runs {
    /** Makes one config of what a run was given, what that resolved to, and its plugins' hash. */
    Config recorded(Path file, Config given, Config resolved, @Nullable String code);

    /** Returns a plain file's options: all of them, unless it lies in a run's folder. */
    Config written(Path file, Config options);
  }

  private static final int LARGEST = 1 << 20;

  /** Reads a file, as JSON if it starts with a brace and is not named as YAML. */
  public Config read(Path file) {
    return read(file, root -> written(file, root));
  }

  /** Reads a file that may also have a grid and methods. */
  public SweepFile readSweep(Path file) {
    return read(file, root -> SweepFile.of(root, options -> written(file, options)));
  }

  private Config written(Path file, JsonNode root) {
    return root.has("format") && root.has("options")
        ? stored(file, root)
        : runs.written(file, config(root));
  }

  private <T> T read(Path file, Function<JsonNode, T> reader) {
    try (InputStream in = Files.newInputStream(file)) {
      if (Extension.isAmong(
          file, "toml", "ini", "properties", "xml", "py", "csv", "xlsx", "docx", "rtf")) {
        throw new InputException(
            "Only YAML and JSON are read. Write lines such as \"meta-lr: 0.003\" into a .yaml"
                + " file.");
      }
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw new InputException("It is over 1 MB, so it cannot be a list of options.");
      }
      // Text copied from a web page has no-break spaces, which neither format takes for spaces.
      String text = Text.decode(bytes).replace('\u00A0', ' ');
      String name = file.toString().toLowerCase(Locale.ROOT);
      boolean json =
          name.endsWith(".json") || (!name.matches(".*\\.ya?ml") && text.strip().startsWith("{"));
      return reader.apply(Outline.parse(text, json));
    } catch (IOException e) {

      throw new InputException("Cannot read the config %s: %s.".formatted(file, Causes.of(e)), e);
    } catch (InputException e) {
      throw new InputException("In the config " + file + ": " + e.getMessage(), e);
    }
  }

  private Config stored(Path file, JsonNode root) {
    String format = root.path("format").asText();
    if (!format.equals("1")) {
      throw new InputException(
          "It has the format %s, but this version reads format 1. Use a newer maml4j."
              .formatted(format));
    }
    return runs.recorded(
        file,
        config(root.path("given")),
        config(root.path("options")),
        root.at("/fingerprints/plugin").textValue());
  }

  /** Returns the names of the presets. */
  public static List<String> presetNames() {
    return presets().propertyStream().map(Map.Entry::getKey).toList();
  }

  /** Returns a preset's options. */
  public Config preset(String name) {
    return config(presets().path(Kind.oneOf(presetNames()).parse("preset", name)));
  }

  private static JsonNode presets() {
    try (InputStream in =
        Objects.requireNonNull(ConfigFile.class.getResourceAsStream("presets.yaml"))) {
      return Outline.parse(Text.decode(in.readAllBytes()), false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Config config(JsonNode mapping) {
    if (!mapping.isObject()) {
      throw new InputException("It must map options' names to values, as in \"meta-lr: 0.003\".");
    }
    Config config = Config.defaults();
    Set<String> seen = new HashSet<>();
    for (Map.Entry<String, JsonNode> entry : mapping.properties()) {
      JsonNode value = entry.getValue();
      if (List.of(SweepFile.GRID, SweepFile.METHODS).contains(name(entry.getKey()))) {
        throw new InputException(
            "\"%s\" describes several runs. Give it to sweep, at the file's top level."
                .formatted(entry.getKey()));
      }
      if (value.isObject() && name(entry.getKey()).equals(Assignments.OPTION)) {
        value = assignments(value);
      }
      if (value.isObject() || value.valueStream().anyMatch(item -> !item.isTextual())) {
        throw new InputException(
            "\"%s\" holds more than a value or a list. Put every option at the top level."
                .formatted(entry.getKey()));
      }
      Option<?> option = options.apply(name(entry.getKey()));
      if (!seen.add(option.name())) {
        throw new InputException("The option " + option.name() + " is set twice. Keep one.");
      } else if (value.isArray() && value.size() > 1 && !option.kind().isList()) {
        throw new InputException(
            "The option " + option.name() + " takes one value. To try several, use sweep --grid.");
      } else if (value.isTextual()) {
        config = config.with(option.name(), text(option, value.asText()));
      } else if (!value.isEmpty()) {
        config = config.with(option.name(), value.valueStream().map(JsonNode::asText).toList());
      }
    }
    return config;
  }

  private static JsonNode assignments(JsonNode mapping) {
    ArrayNode items = Json.object().arrayNode();
    mapping.forEachEntry((name, value) -> items.add(name + "=" + value.asText()));
    return items;
  }

  /**
   * Takes {@code meta_lr}, {@code metaLr}, {@code META_LR} and {@code --meta-lr} for {@code
   * meta-lr}.
   */
  static String name(String key) {
    return key.strip()
        .replaceFirst("^--", "")
        .replaceAll("(?<=[a-z])(?=[A-Z])|[_ ]", "-")
        .toLowerCase(Locale.ROOT);
  }

  /** Does what a shell or YAML would have done for a value of this kind. */
  private static String text(Option<?> option, String typed) {
    if (typed.matches("[“”„‘’].*[“”‘’]")) {
      throw new InputException(
          "The value of %s is in curly quotes. Replace them with straight ones."
              .formatted(option.name()));
    }
    return switch (option.kind().label()) {
      case "N", "X" -> typed.replaceAll("(?<=\\d)_(?=\\d)", "");
      case "BOOL" ->
          typed.replaceAll("(?i)^(yes|on)$", "true").replaceAll("(?i)^(no|off)$", "false");
      case "DIR", "FILE", "JAR" -> path(option, typed);
      default -> typed;
    };
  }

  private static String path(Option<?> option, String typed) {
    // In "data\train", both formats read a tab.
    if (typed.matches("(?s).*\\p{Cntrl}.*") && !new File(typed).exists()) {
      throw new InputException(
          "A backslash in %s was read as a control character.%s"
              .formatted(option.name(), Outline.BACKSLASHES));
    }
    return typed.matches("~([/\\\\].*)?")
        ? System.getProperty("user.home") + typed.substring(1)
        : typed;
  }
}
