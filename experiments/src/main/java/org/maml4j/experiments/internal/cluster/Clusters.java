package org.maml4j.experiments.internal.cluster;

import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.maml4j.InputException;

/** Finds Spark, which is there only if the user's class path brings it. */
public final class Clusters {
  private Clusters() {}

  /** Returns the cluster, if this JVM can have one. */
  public static Optional<Cluster> find() {
    try {
      return ServiceLoader.load(Cluster.class, Cluster.class.getClassLoader()).findFirst();
    } catch (ServiceConfigurationError | NoClassDefFoundError withoutSpark) {
      return Optional.empty();
    }
  }

  /** Returns the cluster, or says how to get one. */
  public static Cluster require() {
    return find().orElseThrow(Clusters::absent);
  }

  /** Returns the error for a JVM that was not started on Spark. */
  public static InputException absent() {
    return new InputException(
        "--backend spark needs Apache Spark. Give --backend threads, or start it through Spark:\n"
            + "  spark-submit --master spark://HOST:7077 "
            + jarAndOptions());
  }

  private static String jarAndOptions() {
    List<String> words = ProcessHandle.current().info().arguments().map(List::of).orElse(List.of());
    int jar = words.indexOf("-jar") + 1;
    return jar == 0
        ? "maml.jar --backend spark [OPTIONS]"
        : words.stream().skip(jar).map(Clusters::quoted).collect(Collectors.joining(" "));
  }

  private static String quoted(String word) {
    return word.matches("[\\w+=:,./@%-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
