package org.maml4j.experiments.internal.run;

import java.util.List;
import java.util.stream.Collectors;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.resolve.Backend;

/** Gets hold of the cluster, or says how to start on one. */
public final class Clusters {
  private Clusters() {}

  /** Returns the cluster, as one of its interfaces. */
  public static <C extends Cluster> C require(Class<C> kind) {
    return Backend.find().map(kind::cast).orElseThrow(Clusters::absent);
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
