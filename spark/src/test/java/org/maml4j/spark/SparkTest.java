package org.maml4j.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.StoppedException;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.Split;

/** The library on a caller's context. {@code .ci/check_spark.py} tests a real cluster. */
class SparkTest {
  private static final Config SINUSOID =
      Config.of(
          Map.of(
              "dataset", "sinusoid",
              "meta-batch-size", 9,
              "micro-batch", 2,
              "intra-op-threads", 1,
              "iterations", 2,
              "valid-tasks", 3,
              "test-tasks", 5));

  private static JavaSparkContext context;

  @TempDir Path scratch;

  @BeforeAll
  static void start() {
    context =
        new JavaSparkContext(
            new SparkConf()
                .setMaster("local[2]")
                .setAppName("test")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.ui.enabled", "false")
                // Five shares, which executors merge into three and then two.
                .set("spark.default.parallelism", "5")
                .set("spark.maml4j.fanIn", "2"));
  }

  @AfterAll
  static void stop() {
    assertThat(context.sc().isStopped()).isFalse();
    context.close();
    assertThatThrownBy(() -> Spark.on(context, SINUSOID)).hasMessageContaining("stopped");
  }

  private Config in(String folder, Config config) {
    return config.with("runs-dir", scratch.resolve(folder));
  }

  private static Map<String, PlainArray> weights(Result run) {
    return Checkpoint.read(new RunFolder(run.dir()).locate("last")).weights();
  }

  @Test
  void executorsGiveTheBitsAndScoresOfThreads() {
    Config config = SINUSOID.with("algorithm", "meta-sgd").with("precision", "fp64");
    Result threads = Experiments.train(in("threads", config));
    Result spark = Experiments.train(Spark.on(context, in("spark", config)));

    assertThat(spark.stepsTrained()).isEqualTo(2);
    assertThat(spark.signature()).isEqualTo(threads.signature());
    assertThat(weights(spark)).isEqualTo(weights(threads));
    assertThat(spark.last().test().orElseThrow().loss())
        .isEqualTo(threads.last().test().orElseThrow().loss());

    Config there = Spark.on(context, Config.defaults());
    assertThat(Experiments.evaluate(threads.dir(), "last", Split.TRAIN, there).score().loss())
        .isEqualTo(
            Experiments.evaluate(spark.dir(), "last", Split.TRAIN, Config.defaults())
                .score()
                .loss());
  }

  @Test
  void anInterruptSavesTheRunAndThreadsResumeIt() {
    Listener interrupting =
        new Listener() {
          @Override
          public void update(String activity, long done, long total) {
            if (activity.equals("Training") && done == 1) {
              Thread.currentThread().interrupt();
            }
          }
        };
    assertThatThrownBy(() -> Experiments.train(Spark.on(context, in("a", SINUSOID)), interrupting))
        .isInstanceOf(StoppedException.class);
    assertThat(Thread.interrupted()).isTrue();

    Result resumed = Experiments.train(in("a", SINUSOID));

    assertThat(resumed.stepsTrained()).isEqualTo(1);
    assertThat(weights(resumed)).isEqualTo(weights(Experiments.train(in("b", SINUSOID))));
  }
}
