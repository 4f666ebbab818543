package org.maml4j.experiments.internal.options;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.formats.internal.files.Json;

/**
 * A config that also describes a comparison.
 *
 * @param options those that all runs share
 * @param grid values by option; an empty list as a value leaves the option unset
 * @param methods each with options and a grid of its own, and no methods
 */
public record SweepFile(Config options, Map<String, List<Object>> grid, List<SweepFile> methods) {
  static final String GRID = "grid";
  static final String METHODS = "methods";
  private static final String ALGORITHM = "algorithm";

  /** Describes no run yet. */
  public static final SweepFile EMPTY = new SweepFile(Config.defaults(), Map.of(), List.of());

  /** Takes the grid and the methods out of a document, and reads the rest as options. */
  static SweepFile of(JsonNode root, Function<JsonNode, Config> options) {
    JsonNode rest = root.deepCopy();
    JsonNode listed = take(rest, METHODS);
    List<SweepFile> methods = new ArrayList<>();
    if (listed.isObject()) {
      listed.forEachEntry((name, own) -> methods.add(method(name, own, options)));
    } else if (!listed.isMissingNode()) {
      for (JsonNode item : listed.isArray() ? listed : List.of(listed)) {
        methods.add(item(item, options));
      }
    }
    if (methods.isEmpty() && !listed.isMissingNode()) {
      throw new InputException("\"methods\" is empty. List some, or leave it out.");
    }
    Map<String, List<Object>> grid = grid(take(rest, GRID));
    return new SweepFile(options.apply(rest), grid, methods);
  }

  /** Reads {@code maml}, {@code maml: {…}} or {@code {algorithm: maml, …}}. */
  private static SweepFile item(JsonNode item, Function<JsonNode, Config> options) {
    if (item.isTextual()) {
      return method(item.asText(), Json.object(), options);
    }
    JsonNode name = take(item, ALGORITHM);
    if (name.isTextual()) {
      return method(name.asText(), item, options);
    } else if (item.isObject() && item.size() == 1) {
      Map.Entry<String, JsonNode> only = item.properties().iterator().next();
      return method(only.getKey(), only.getValue(), options);
    }
    throw new InputException(
        "Each of \"methods\" is a name, or options with an algorithm, as in {algorithm: maml,"
            + " fast-lr: 0.1}.");
  }

  private static SweepFile method(String name, JsonNode own, Function<JsonNode, Config> options) {
    try {
      if (!own.isNull() && !own.isObject()) {
        throw new InputException("Its options must be a mapping, as in {fast-lr: 0.1}.");
      } else if (!take(own, ALGORITHM).isMissingNode()) {
        throw new InputException(
            "Its name is the algorithm already. For two variants of one, make \"methods\" a list.");
      }
      Map<String, List<Object>> grid = grid(take(own, GRID));
      Config config = options.apply(own.isNull() ? Json.object() : own);
      return new SweepFile(config.with(ALGORITHM, name), grid, List.of());
    } catch (InputException e) {
      throw new InputException("In the method %s: %s".formatted(name, e.getMessage()), e);
    }
  }

  /** Removes a key, in whichever spelling, and returns its value. */
  private static JsonNode take(JsonNode mapping, String name) {
    List<String> keys =
        mapping
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(key -> ConfigFile.name(key).equals(name))
            .toList();
    if (keys.size() > 1) {
      throw new InputException("\"%s\" is set twice. Keep one.".formatted(name));
    }
    return keys.isEmpty() ? MissingNode.getInstance() : ((ObjectNode) mapping).remove(keys.get(0));
  }

  private static Map<String, List<Object>> grid(JsonNode axes) {
    if (!axes.isMissingNode() && !axes.isObject()) {
      throw new InputException("\"grid\" must map options to lists, as in {seed: [1, 2, 3]}.");
    }
    Map<String, List<Object>> grid = new LinkedHashMap<>();
    axes.forEachEntry(
        (key, values) -> {
          if (!values.isArray()
              || values.isEmpty()
              || values.valueStream().anyMatch(JsonNode::isObject)) {
            throw new InputException(
                "In the grid, %s must be a list of values, as in [1, 2, 3].".formatted(key));
          } else if (grid.put(
                  ConfigFile.name(key), values.valueStream().map(SweepFile::value).toList())
              != null) {
            throw new InputException("The grid names %s twice. Keep one.".formatted(key));
          }
        });
    return grid;
  }

  private static Object value(JsonNode value) {
    return value.isTextual() ? value.asText() : value.valueStream().map(JsonNode::asText).toList();
  }

  /** Returns this with other shared options, and with axes that come before any of the file's. */
  public SweepFile with(Config shared, Map<String, ? extends List<?>> axes) {
    Map<String, List<Object>> all = new LinkedHashMap<>(grid);
    axes.forEach((name, values) -> all.put(name, List.copyOf(values)));
    return new SweepFile(
        shared, all, methods.stream().map(method -> method.without(axes.keySet())).toList());
  }

  /** Returns this with options that come before each method's own, and before any axis. */
  public SweepFile overriddenBy(Config top) {
    if (!methods.isEmpty() && top.toMap().containsKey(ALGORITHM)) {
      throw new InputException("The file lists the methods. Leave out --algorithm.");
    }
    Map<String, List<Object>> open = new LinkedHashMap<>(grid);
    open.keySet().removeAll(top.toMap().keySet());
    return new SweepFile(
        options.with(top),
        open,
        methods.stream().map(method -> method.without(top.toMap().keySet())).toList());
  }

  private SweepFile without(Set<String> names) {
    Map<String, List<Object>> open = new LinkedHashMap<>(grid);
    open.keySet().removeAll(names);
    Map<String, Object> own = new LinkedHashMap<>(options.toMap());
    own.keySet()
        .removeIf(
            name -> names.contains(name) && !List.of(Assignments.OPTION, ALGORITHM).contains(name));
    return new SweepFile(Config.of(own), open, List.of());
  }
}
