package org.maml4j.spark;

import org.apache.spark.api.java.JavaSparkContext;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;

/**
 * Sends work to the caller's own Spark context, which is neither reconfigured nor stopped.
 *
 * <pre>{@code
 * Result result = Experiments.train(Spark.on(context, Config.preset("omniglot-5w1s")));
 * }</pre>
 */
public final class Spark {
  private Spark() {}

  /**
   * Returns a config that trains, evaluates or sweeps on the context's executors. Use it while the
   * context runs: it names the backend, and so means whichever context the JVM has.
   */
  public static Config on(JavaSparkContext context, Config config) {
    if (context.sc().isStopped()) {
      throw new InputException("This Spark context has been stopped. Give one that is running.");
    }
    // A JVM has at most one running context, so it need not be passed on.
    return config.with("backend", "spark");
  }
}
