package org.maml4j.experiments.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.maml4j.tasksets.Split;

class RankingTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A run whose test figure is the opposite of its validation figure; NaN diverges. */
  private static StoredRun run(
      String name, Criterion metric, double rate, int seed, double figure) {
    Map<String, Object> options =
        new LinkedHashMap<>(
            Map.of("fast-lr", rate, "test-fast-lr", rate, "seed", seed, "workers", seed));
    // The others were trained further after it diverged.
    options.put("iterations", Double.isNaN(figure) ? 100 : 200);
    if (metric == Criterion.ACCURACY) {
      options.put("ways", 5);
    }
    JsonNode status =
        JSON.valueToTree(
            Map.of(
                "state",
                Double.isNaN(figure) ? "diverged" : "finished",
                "test",
                Map.of(metric.key(), 1 - figure)));
    JsonNode validation =
        JSON.valueToTree(Map.of(metric.key(), Double.isNaN(figure) ? 0.99 : figure));
    return new StoredRun(
        Path.of(name), options, Set.of("fast-lr", "seed", "workers"), Map.of(), status, validation);
  }

  @Test
  void runsRankByValidationAndNeverByTest() {
    Stream<StoredRun> runs =
        Stream.of(
            run("diverged", Criterion.ACCURACY, 1, 1, Double.NaN),
            run("high-loss", Criterion.LOSS, 1, 1, 0.9),
            run("low-accuracy", Criterion.ACCURACY, 1, 1, 0.3),
            run("low-loss", Criterion.LOSS, 1, 1, 0.1),
            run("high-accuracy", Criterion.ACCURACY, 1, 1, 0.8));
    assertThat(runs.sorted(StoredRun.BY_VALIDATION).map(StoredRun::name))
        .containsExactly("high-accuracy", "low-accuracy", "low-loss", "high-loss", "diverged");
  }

  @Test
  void groupThatLostASeedHasNoMeanAndComesLast() {
    List<StoredRun> runs =
        List.of(
            run("a1", Criterion.ACCURACY, 9, 1, 0.99),
            run("a2", Criterion.ACCURACY, 9, 2, Double.NaN),
            run("b1", Criterion.ACCURACY, 1, 1, 0.4),
            run("c1", Criterion.ACCURACY, 2, 1, 0.7),
            run("b2", Criterion.ACCURACY, 1, 2, 0.6),
            run("c2", Criterion.ACCURACY, 2, 2, 0.5));
    List<SeedGroup> groups = SeedGroup.of(runs).stream().sorted(SeedGroup.BY_VALIDATION).toList();
    assertThat(groups.stream().map(SeedGroup::names)).containsExactly("c1 c2", "b1 b2", "a1 a2!");
    assertThat(groups.get(0).score(Split.VALIDATION).mean()).isCloseTo(0.6, within(1e-12));
    assertThat(groups.get(2).score(Split.VALIDATION).exists()).isFalse();
    assertThat(Difference.overSeeds(groups.get(0), groups.get(2), Split.TEST).estimate().exists())
        .isFalse();
    assertThat(Columns.of(runs.subList(2, 6))).containsExactly("fast-lr", "seed");
  }

  @Test
  void csvKeepsFormulasAsTextAndNegativeNumbersAsNumbers() throws IOException {
    List<Object> row =
        Arrays.asList(
            "=1+1", "+1", "-1", "@A1", " =x", -1, -0.5, null, "a,\"b\"", List.of(0.5, 0.9));
    assertThat(Csv.text(List.of(row, List.of("x"))))
        .isEqualTo(
            "\"'=1+1\",\"'+1\",\"'-1\",\"'@A1\",\"' =x\",-1,-0.5,,\"a,\"\"b\"\"\",\"[0.5,0.9]\"\r\n"
                + "x\r\n");
  }

  @Test
  void csvKeepsWhatASpreadsheetWouldConvertAsText() throws IOException {
    for (String text :
        List.of("007", "1-2", "1.10", "1e5", "12:30", "5%", "$5", "SEPT2", "TRUE", "#N/A", "'a")) {
      assertThat(Csv.text(List.of(List.of(text)))).contains("'" + text);
    }
    for (Object kept : List.of("7", "0", "may", "k9", "e5", "3fa9c1d2", "heron 2", true, 0.5)) {
      assertThat(Csv.text(List.of(List.of(kept)))).doesNotContain("'");
    }
  }
}
