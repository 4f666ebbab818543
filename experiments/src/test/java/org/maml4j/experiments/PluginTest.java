package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Blocks;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.BatchNorm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.Algorithm;
import org.maml4j.InputException;
import org.maml4j.Network;
import org.maml4j.PlainArray;
import org.maml4j.TaskModel;
import org.maml4j.experiments.analysis.Analysis;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.experiments.plugin.AlgorithmPlugin;
import org.maml4j.experiments.plugin.DataSetPlugin;
import org.maml4j.experiments.plugin.NetworkPlugin;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.experiments.plugin.PluginOptions;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;

class PluginTest {
  @TempDir Path dir;

  private static String manualsExample() throws IOException {
    String page = Files.readString(Path.of("../docs/own-algorithm.md"));
    return page.split("```java\n")[1].split("```")[0];
  }

  private Path pack(String source) throws IOException {
    return Jars.pack(dir, "UnitSteps", source);
  }

  private Config using(Path jar) {
    return Runs.waves(dir.resolve("runs"))
        .with("iterations", 3)
        .with("plugin", jar)
        .with("algorithm", "unit-steps");
  }

  @Test
  void theManualsAlgorithmIsSweptAndGetsANewRunOnlyWhenItsCodeChanges() throws IOException {
    String source = manualsExample();
    assertThat(source.lines().count()).isLessThanOrEqualTo(40);
    Config config = using(pack(source));

    String table =
        Analysis.sweep(config, Map.of("softness", List.of(0.1, 3)), new Runs.Heard()).toString();
    List<RunFolder> swept = RunFolder.all(dir.resolve("runs"));
    assertThat(table)
        .contains("softness")
        .containsPattern("(?m)^[12] +3 ")
        .containsPattern("(?m)^[12] +0.1 ");
    assertThat(swept).hasSize(2);
    assertThat(Runs.read(swept.get(0).dir(), "last").weights())
        .isNotEqualTo(Runs.read(swept.get(1).dir(), "last").weights());

    pack(source);
    Result trained = Runs.train(config.with("set", "softness=1e-1"));
    Path first = trained.dir();
    double before = trained.last().test().orElseThrow().loss();
    assertThat(first).isIn(swept.get(0).dir(), swept.get(1).dir());

    pack(source.replace("mul(rate)", "mul(2 * rate)"));
    Path edited = Runs.train(config).dir();
    assertThat(edited).isNotIn(swept.get(0).dir(), swept.get(1).dir());
    assertThat(Runs.read(edited, "last").weights())
        .isNotEqualTo(Runs.read(first, "last").weights());

    Runs.Heard heard = new Runs.Heard();
    Experiments.evaluate(edited, "last", Split.TEST, Config.defaults(), heard);
    assertThat(heard.warnings).isEmpty();
    assertThat(
            Experiments.evaluate(first, "last", Split.TEST, Config.defaults(), heard)
                .score()
                .loss())
        .isNotEqualTo(before);
    assertThat(heard.warnings).singleElement().asString().contains("code is not the same");

    Config plain = Config.defaults().with("algorithm", "maml");
    assertThat(Experiments.evaluate(first, "last", Split.TEST, plain, heard).score().loss())
        .isPositive();
    assertRefused(config.with("set", "softnes=1"), "They have: softness");
    assertRefused(config.with("set", "softness=soft"), "must be a number");
    Path lone = Runs.file(edited, "last");
    assertThatThrownBy(() -> Experiments.evaluate(lone, "last", Split.TEST, Config.defaults()))
        .hasMessageContaining("--plugin");

    Files.delete(dir.resolve("mine.jar"));
    assertThat(Experiments.export(edited, "last", dir.resolve("out.safetensors"))).isEqualTo(3);
  }

  @Test
  void aFileThatIsNoPluginIsRefusedByName() throws IOException {
    Path jar = dir.resolve("mine.jar");
    assertRefused(using(jar), "mine.jar: there is no such file");
    Files.writeString(jar, "<html>");
    assertRefused(using(jar), "mine.jar cannot be read as a jar");
    Files.delete(jar);
    Files.writeString(dir.resolve("notes.txt"), "");
    Jars.tool("jar", "cf", jar.toString(), "-C", dir.toString(), "notes.txt");
    assertRefused(using(jar), "mine.jar lists no plugin");
  }

  private record Restless() implements AlgorithmPlugin {
    @Override
    public String name() {
      return "restless";
    }

    @Override
    public Algorithm create(PluginOptions options) {
      return episode -> {
        TaskModel model = episode.model(episode.learner());
        if (episode.supportX().toDoubles()[0] > 0) {
          episode.report(model);
        }
        return model;
      };
    }
  }

  @Test
  void theScoreCoversEveryTaskHoweverManyStepsEachTook() {
    Plugin.register(new Restless());
    Config config = Runs.waves(dir).with("iterations", 0).with("test-tasks", 20);
    Score restless = Runs.train(config.with("algorithm", "restless")).last().test().orElseThrow();
    Score still = Runs.train(config.with("adaptation-steps", 0)).last().test().orElseThrow();

    assertThat(restless.loss()).isCloseTo(still.loss(), within(1e-5));
  }

  private static void assertRefused(Config config, String cause) {
    assertThatThrownBy(() -> Runs.train(config))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  /** Found on the class path. */
  public static final class Hidden implements NetworkPlugin {
    @Override
    public String name() {
      return "hidden";
    }

    @Override
    public Map<String, Object> options() {
      return Map.of("units", 3);
    }

    @Override
    public Network create(Shape input, int outputs, PluginOptions options) {
      return Network.of(
          new SequentialBlock()
              .add(Blocks.batchFlattenBlock())
              .add(Linear.builder().setUnits(options.count("units")).build())
              .add(BatchNorm.builder().build())
              .add(Activation.tanhBlock())
              .add(Linear.builder().setUnits(outputs).build()),
          input);
    }
  }

  private static final class Specks implements DataSetPlugin {
    @Override
    public String name() {
      return "specks";
    }

    @Override
    public Map<String, Object> defaults() {
      return Map.of("image-size", 4, "channels", 1, "ways", 2, "shots", 2);
    }

    @Override
    public Tasksets.Builder create(Optional<Path> dataDir, PluginOptions options) {
      Random random = new Random(0);
      Map<String, PlainArray> classes = new HashMap<>();
      for (int i = 0; i < 20; i++) {
        classes.put("class " + i, PlainArray.of(random.doubles(4 * 16).toArray(), 4, 4, 4));
      }
      return Tasksets.of(classes);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"maml", "anil", "maml++", "protonet"})
  void aUsersBlockTrainsOnAUsersData(String algorithm) throws IOException {
    Plugin.register(new Specks());
    Path file =
        Files.writeString(
            dir.resolve("my.yaml"), "model: hidden\ndataset: specks\nset:\n  units: 7\n");
    Config config =
        Runs.waves(dir)
            .without("width")
            .with("iterations", 2)
            .with("algorithm", algorithm)
            .with(Config.read(file));
    Result result = Runs.train(config);

    assertThat(Runs.read(result.dir(), "last").weights().get("body.1.weight").shape())
        .isEqualTo(new Shape(7, 16));
    assertThat(Runs.train(Config.fromRun(result.dir()).with("runs-dir", dir)).dir())
        .isEqualTo(result.dir());
    assertThat(
            Experiments.evaluate(result.dir(), "last", Split.TEST, Config.defaults())
                .score()
                .loss())
        .isEqualTo(result.last().test().orElseThrow().loss());
  }
}
