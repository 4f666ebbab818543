package org.maml4j.experiments.plugin;

/** The values of the options that a {@link Plugin} declared. */
@FunctionalInterface
public interface PluginOptions {
  /** Returns an option's value as text. */
  String text(String name);

  /** Returns an option whose default is a number. */
  default double number(String name) {
    return Double.parseDouble(text(name));
  }

  /** Returns an option whose default is an Integer. */
  default int count(String name) {
    return Integer.parseInt(text(name));
  }

  /** Returns an option whose default is a Boolean. */
  default boolean flag(String name) {
    return Boolean.parseBoolean(text(name));
  }
}
