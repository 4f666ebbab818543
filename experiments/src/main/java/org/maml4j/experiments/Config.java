package org.maml4j.experiments;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.maml4j.experiments.internal.options.ConfigFile;
import org.maml4j.experiments.internal.resolve.ConfigStack;
import org.maml4j.experiments.internal.resolve.Options;
import org.maml4j.experiments.internal.resolve.RecordedOptions;
import org.maml4j.experiments.internal.store.RunFolder;

/**
 * Options by their command-line names, without the dashes. A config never changes; each value is
 * checked as it is set, and the combination when the config is resolved or used.
 *
 * <pre>{@code
 * Config config = Config.defaults().with("ways", 20).with("fast-lr", 0.1);
 * }</pre>
 */
public final class Config {
  private static final ConfigFile FILES = new ConfigFile(Options::named, new RecordedOptions());

  private final Map<String, Object> values;

  private Config(Map<String, Object> values) {
    this.values = Collections.unmodifiableMap(values);
  }

  /** Returns the config that sets nothing. */
  public static Config defaults() {
    return new Config(Map.of());
  }

  /** Sets each option in a map, such as one from {@link #toMap}. A null value sets nothing. */
  public static Config of(Map<String, ?> options) {
    Config config = defaults();
    for (Map.Entry<String, ?> option : options.entrySet()) {
      Object value = option.getValue();
      config =
          value == null ? config.without(option.getKey()) : config.with(option.getKey(), value);
    }
    return config;
  }

  /** Reads a JSON or YAML file of options, or a run's {@code config.json}. */
  public static Config read(Path file) {
    return FILES.read(file);
  }

  /** Returns a built-in set of options, such as {@code omniglot-5w1s}. */
  public static Config preset(String name) {
    return FILES.preset(name);
  }

  /**
   * Returns the options that lead to a run. Its defaults stay unset, so they follow what is set on
   * top: with more shots come more queries.
   */
  public static Config fromRun(Path runDir) {
    return read(RunFolder.at(runDir).checkedConfig());
  }

  /**
   * Returns this config with another's options on top. Those of this one that thereby lose their
   * effect, as a momentum does under another optimizer, are dropped.
   */
  public Config with(Config top) {
    return ConfigStack.stack(this, top);
  }

  /**
   * Returns this config with one option set.
   *
   * @param value a number, boolean, path or list, or its text as on the command line
   * @throws org.maml4j.InputException if there is no such option, or it takes no such value
   */
  public Config with(String name, Object value) {
    Map<String, Object> copy = new LinkedHashMap<>(values);
    copy.put(name, Options.named(name).parse(value));
    return new Config(copy);
  }

  /** Returns this config with one option back at its default. */
  public Config without(String name) {
    Map<String, Object> copy = new LinkedHashMap<>(values);
    copy.remove(Options.named(name).name());
    return new Config(copy);
  }

  /**
   * Returns a config that also sets every default. Options that have no value or no effect stay
   * unset.
   *
   * @throws org.maml4j.InputException if an option was set that cannot have an effect
   */
  public Config resolved() {
    return new Config(Options.values(this));
  }

  /** Returns the options that are set, as numbers, booleans, text and lists that JSON can hold. */
  public Map<String, Object> toMap() {
    return values;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Config that && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return "Config" + values;
  }
}
