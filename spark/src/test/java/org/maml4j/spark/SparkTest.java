package org.maml4j.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.Algorithm;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Result;
import org.maml4j.experiments.StoppedException;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.plugin.AlgorithmPlugin;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.experiments.plugin.PluginOptions;
import org.maml4j.formats.internal.arrays.Safetensors;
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
                .set("spark.driver.bindAddress", "127.0.0.1")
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

  @ParameterizedTest
  @CsvSource({"maml, fp32", "meta-sgd, fp64"})
  void executorsGiveTheBitsAndScoresOfThreads(String algorithm, String precision) {
    Config config = SINUSOID.with("algorithm", algorithm).with("precision", precision);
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

  @ParameterizedTest
  @ValueSource(strings = {"maml-trpo", "promp"})
  void aPolicyGivesTheBitsOfThreads(String algorithm) {
    Config config =
        SINUSOID
            .without("dataset")
            .with("env", "mdp")
            .with("algorithm", algorithm)
            .with("width", 4)
            .with("shots", 2);

    Result threads = Experiments.train(in("threads", config));
    Result spark = Experiments.train(Spark.on(context, in("spark", config)));

    assertThat(weights(spark)).isEqualTo(weights(threads));
    assertThat(spark.last().test().orElseThrow().figures())
        .isEqualTo(threads.last().test().orElseThrow().figures());
  }

  @Test
  void aProbeGivesTheBitsOfThreads() throws IOException {
    PlainArray x = PlainArray.of(new Random(0).doubles(12 * 3).toArray(), 12, 3);
    PlainArray y = PlainArray.of(LongStream.range(0, 12).map(i -> i % 3).toArray(), 12);
    Path file = scratch.resolve("features.safetensors");
    try (OutputStream out = Files.newOutputStream(file)) {
      new Safetensors(Map.of("train_x", x, "train_y", y, "test_x", x, "test_y", y), Map.of())
          .writeTo(out);
    }
    Config config =
        Config.of(Map.of("meta-batch-size", 6, "micro-batch", 2, "intra-op-threads", 1));
    Listener silent = new Listener() {};

    assertThat(weights(Experiments.probe(file, 2, Spark.on(context, in("spark", config)), silent)))
        .isEqualTo(weights(Experiments.probe(file, 2, in("threads", config), silent)));
  }

  @Test
  void aFaultInAPluginEndsTheRunWithTheHostAndIsNotRetried() {
    AtomicInteger calls = new AtomicInteger();
    Plugin.register(
        new AlgorithmPlugin() {
          @Override
          public String name() {
            return "faulty";
          }

          @Override
          public Algorithm create(PluginOptions options) {
            return episode -> {
              throw new IllegalStateException("call " + calls.incrementAndGet());
            };
          }
        });
    Config config = SINUSOID.with("algorithm", "faulty").with("meta-batch-size", 1);

    assertThatThrownBy(() -> Experiments.train(Spark.on(context, in("a", config))))
        .hasMessageContaining("host 127.0.0.1: java.lang.IllegalStateException: call 1");
    assertThat(calls).hasValue(1);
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
