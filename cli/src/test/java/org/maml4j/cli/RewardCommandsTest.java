package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.store.Checkpoint;
import org.maml4j.experiments.plugin.EnvironmentPlugin;
import org.maml4j.experiments.plugin.Plugin;
import org.maml4j.experiments.plugin.PluginOptions;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.rl.Environment;

/** Runs that learn from rewards, through the commands that all runs share. */
class RewardCommandsTest extends CommandLineFixture {
  private static final String SMALL =
      " --width 4 --shots 2 --meta-batch-size 3 --micro-batch 1 --valid-tasks 2 --test-tasks 3";

  private JsonNode json(String line) {
    Reply reply = ask(line + " --json");
    assertThat(reply.status()).as(reply.err()).isZero();
    return Json.parseOrMissing(reply.out());
  }

  private static Map<String, PlainArray> weights(JsonNode run) {
    return Checkpoint.read(Path.of(run.path("dir").asText(), "checkpoints/last.safetensors"))
        .weights();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mdp",
        "cartpole --algorithm promp",
        "bandit --algorithm maml-pg --estimator dice"
      })
  void workersAndResumingChangeNoBit(String options) {
    String train = "train --env " + options + SMALL;
    JsonNode whole = json(train + " --runs-dir DIR/whole --workers 1 --iterations 3");
    JsonNode begun = json(train + " --runs-dir DIR/parts --workers 2 --iterations 1");
    Map<String, PlainArray> earlier = weights(begun);

    JsonNode resumed = json(train + " --runs-dir DIR/parts --workers 3 --iterations 3");

    assertThat(weights(resumed)).isEqualTo(weights(whole)).isNotEqualTo(earlier);
    assertThat(resumed.path("test")).isEqualTo(whole.path("test"));
  }

  @Test
  void aSweepOfNavigationIsTestedComparedTabledAndDrawn() {
    String runsDir = " --runs-dir DIR/runs";
    JsonNode runs =
        json("sweep --env navigation --algorithm maml-pg --iterations 1 --grid seed=1,2"
                + SMALL
                + runsDir)
            .at("/groups/0/runs");
    String first = runs.at("/0/run").asText();
    String both = first + " " + runs.at("/1/run").asText() + runsDir;

    JsonNode test = json("eval " + first + " --adaptation-steps 2" + runsDir).path("test");

    assertThat(test.path("returns"))
        .hasSize(3)
        .contains(runs.at("/0/test/return"))
        .endsWith(test.path("return"));
    assertThat(test.path("returns_ci95")).hasSize(3);
    assertThat(json("compare " + both).at("/differences/0/mean").asDouble())
        .isCloseTo(
            runs.at("/1/test/return").asDouble() - runs.at("/0/test/return").asDouble(),
            within(1e-9));
    assertThat(refusal("episodes --env navigation --out DIR/tasks.safetensors"))
        .contains("has no examples");
    assertThat(ask("runs" + runsDir).out()).contains("return -");
    assertThat(ask("table " + both).out())
        .contains("| Method | navigation 2-shot |", "Test return");
    assertThat(remarks("report " + both + " --out DIR/report.html")).doesNotContain("Warning");
    assertThat(dir.resolve("report.html"))
        .content()
        .contains("Return by inner step", "Paths after 1 step")
        .doesNotContain("Query loss");
  }

  /** One pull, which pays what the option says. */
  public record Slot(double pay) implements EnvironmentPlugin {
    @Override
    public String name() {
      return "slot";
    }

    @Override
    public Map<String, Object> options() {
      return Map.of("pay", 1.0);
    }

    @Override
    public Environment under(PluginOptions options) {
      return new Slot(options.number("pay"));
    }

    @Override
    public int observations() {
      return 1;
    }

    @Override
    public Actions actions() {
      return Actions.continuous(1);
    }

    @Override
    public Instance create(Random task) {
      return new Instance() {
        @Override
        public double[] reset(Random random) {
          return new double[1];
        }

        @Override
        public Step step(double[] action, Random random) {
          return new Step(new double[pay < 0 ? 2 : 1], pay, true, false);
        }
      };
    }
  }

  @Test
  void anEnvironmentOfOnesOwnIsOneClass() {
    Plugin.register(new Slot(1));
    String train = "train --env slot --iterations 1 --runs-dir DIR/runs" + SMALL;

    assertThat(refusal(train + " --set pay=-1"))
        .contains("Slot gave an observation of 2 numbers at step 1");
    assertThat(dir.resolve("runs")).doesNotExist();
    assertThat(json(train + " --set pay=2.5").at("/test/returns").toString())
        .isEqualTo("[2.5,2.5]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--env maze | must be one of navigation, bandit, mdp, cartpole",
        "--env mdp --dataset glyphs | both say where the tasks come from",
        "--env mdp --algorithm maml | Give --algorithm maml-trpo or promp or maml-pg",
        "--dataset glyphs --algorithm promp | glyphs has none. Give --env",
        "--env mdp --meta-lr 0.1 | takes an outer step of its own",
        "--env mdp --dropout 0.1 | --dropout would have no effect",
        "--env mdp --model omniglot-fc | cannot have batch norm"
      })
  void whatDoesNotGoWithRewardsIsRefused(String options, String cause) {
    assertThat(refusal("train " + options + " --runs-dir DIR/runs")).contains(cause);
  }
}
