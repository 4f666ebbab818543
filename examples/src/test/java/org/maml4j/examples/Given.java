package org.maml4j.examples;

import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.maml4j.Maml;
import org.maml4j.MetaOptimizer;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.Config;
import org.maml4j.models.Models;
import org.maml4j.optim.Adam;
import org.maml4j.tasksets.Tasksets;

/** The names that the manual's examples use without declaring them. */
public abstract class Given implements AutoCloseable {
  /** Stands in for Omniglot. */
  private static final Tasksets GLYPHS = Tasksets.glyphs().ways(5).shots(1).open();

  protected static Path runDir;
  protected static Path tableRunDir;

  protected final Path dataDir = Path.of("data");
  protected final Path path = Path.of("birds");
  protected final Config config = tiny(Config.defaults());
  protected final SparkConf conf =
      new SparkConf()
          .setMaster("local[1]")
          .setAppName("example")
          .set("spark.driver.host", "127.0.0.1")
          .set("spark.ui.enabled", "false");

  protected final Task task = GLYPHS.train().task(0);
  protected final Network network = Models.omniglotFc(5);
  protected final Maml maml = Maml.of(network, 0.5);
  protected final MetaOptimizer outer = MetaOptimizer.of(maml, Adam.of(0.003));
  protected final PlainArray x = PlainArray.of(new float[] {1, 2}, 2, 1);
  protected final PlainArray y = PlainArray.of(new float[] {3, 6}, 2, 1);

  protected abstract void run() throws Exception;

  protected static Config tiny(Config config) {
    String builtIn = config.toMap().containsKey("dataset") ? "glyphs" : "sinusoid";
    return config.with(
        Config.of(
            Map.of(
                "dataset", builtIn,
                "width", 4,
                "iterations", 2,
                "meta-batch-size", 2,
                "valid-tasks", 2,
                "test-tasks", 2)));
  }

  @Override
  public void close() {
    outer.close();
    maml.close();
  }
}
