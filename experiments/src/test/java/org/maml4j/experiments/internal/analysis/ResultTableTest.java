package org.maml4j.experiments.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.maml4j.formats.internal.files.Json;

class ResultTableTest {
  private final List<StoredRun> runs = new ArrayList<>();

  /** Adds a run for each accuracy. Under a transductive norm it is 0.1 lower inductively. */
  private void add(String algorithm, Map<String, Object> more, double... accuracies) {
    for (int seed = 0; seed < accuracies.length; seed++) {
      Map<String, Object> options =
          new LinkedHashMap<>(
              Map.of(
                  "algorithm",
                  algorithm,
                  "dataset",
                  "glyphs",
                  "ways",
                  5,
                  "test-shots",
                  1,
                  "seed",
                  seed));
      options.putAll(more);
      boolean transductive = "transductive".equals(more.get("norm"));
      ObjectNode status =
          Json.object().put("state", Double.isNaN(accuracies[seed]) ? "diverged" : "finished");
      status
          .putObject("test")
          .put("accuracy", accuracies[seed])
          .put("ci95", 0.01)
          .put("transductive", transductive)
          .put("chance", 0.2);
      if (transductive) {
        status
            .putObject("test_inductive")
            .put("accuracy", accuracies[seed] - 0.1)
            .put("ci95", 0.01);
      }
      runs.add(
          new StoredRun(
              Path.of("run" + runs.size()),
              options,
              more.keySet(),
              Map.of(),
              status,
              Json.object()));
    }
  }

  private List<String> lines(String format) {
    return TableFormats.of(ResultTable.ofRuns(runs), format).lines();
  }

  @Test
  void theBestAndThoseNotToldFromItAreBoldAndTheTwoKindsNeverShareAColumn() {
    // Three seeds 1 point apart have the interval 4.303 / √3 = 2.48, and a difference 2.27.
    add("maml", Map.of("norm", "transductive"), 0.94, 0.95, 0.96);
    add("protonet", Map.of(), 0.89, 0.90, 0.91);
    add("r2d2", Map.of(), 0.87, 0.88, 0.89);
    add("relation", Map.of(), 0.99, Double.NaN);

    assertThat(lines("markdown").subList(0, 7))
        .containsExactly(
            "| Method | 5-way 1-shot, inductive | 5-way 1-shot, transductive |",
            "| --- | ---: | ---: |",
            "| maml | 85.00 ± 2.48 | **95.00 ± 2.48** |",
            "| protonet | **90.00 ± 2.48** | - |",
            "| r2d2 | **88.00 ± 2.48** | - |",
            "| relation | diverged | - |",
            "| chance | 20.00 | - |");
  }

  @Test
  void aMethodTunedForEachSettingKeepsOneRowAndVariantsGetTheirOwn() {
    add("maml", Map.of("test-shots", 10, "fast-lr", 0.4), 0.9);
    add("maml", Map.of("test-shots", 5, "fast-lr", 0.1), 0.8);
    add("anil", Map.of("test-shots", 5, "fast-lr", 0.1), 0.79);
    add("anil", Map.of("test-shots", 5, "fast-lr", 0.2), 0.7);

    assertThat(lines("markdown"))
        .contains(
            "| Method | 5-way 5-shot, inductive | 5-way 10-shot, inductive |",
            "| anil fast-lr=0.1 | **79.00 ± 1.00** † | - |",
            "| anil fast-lr=0.2 | 70.00 ± 1.00 † | - |",
            "| maml | **80.00 ± 1.00** † | **90.00 ± 1.00** † |");
  }

  @Test
  void aColumnSaysWhatMakesItsTasksOthers() {
    add("maml", Map.of("split-seed", 1), 0.5);
    add("maml", Map.of("split-seed", 2, "test-shots", 2, "dirichlet-queries", 0.5), 0.5);
    add("maml", Map.of("split-seed", 1, "allow-trained-classes", true), 0.9);

    assertThat(ResultTable.ofRuns(runs).columns())
        .extracting(ResultTable.Heading::setting)
        .containsExactly(
            "5-way 1-shot split-seed=1",
            "5-way 1-shot split-seed=1 (trained classes allowed)",
            "5-way 2-shot split-seed=2 dirichlet-queries=0.5");
  }

  @Test
  void usersTextStaysText() {
    add("=mine", Map.of("tag", "50%_a&b|<i>\\x--$\n"), 0.5);

    assertThat(lines("markdown").get(2)).startsWith("| =mine (50%\\_a\\&b\\|\\<i\\>\\\\x--\\$ ) |");
    assertThat(lines("latex"))
        .anyMatch(
            line ->
                line.startsWith(
                    String.join(
                        "\\",
                        "=mine (50",
                        "%",
                        "_a",
                        "&b",
                        "textbar{}",
                        "textless{}i",
                        "textgreater{}",
                        "textbackslash{}x{-}{}-",
                        "$ ) & ")));
    assertThat(lines("csv").get(1)).isEqualTo("\"'=mine (50%_a&b|<i>\\x--$ )\",0.5,0.01,1,true");
  }

  @Test
  void aCopyOfARunIsNoSecondSeed() {
    add("maml", Map.of(), 0.5);
    add("maml", Map.of(), 0.5);

    assertThatThrownBy(() -> lines("csv")).hasMessageContaining("would count as two seeds");
  }
}
