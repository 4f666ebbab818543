package org.maml4j.experiments.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;

class GridTest {
  @Test
  void bracketsHoldListsAndTheLastAxisChangesFastest() {
    List<Map<String, Object>> points =
        Grid.combinations(Grid.parse(List.of("betas=[0.9, 0.999], []", "meta_lr=3e-3, 0.1")));
    Config base = Config.defaults().with("betas", "0.1,0.2");
    assertThat(points.stream().map(point -> Grid.apply(base, point).toMap()))
        .containsExactly(
            Map.of("betas", List.of(0.9, 0.999), "meta-lr", 0.003),
            Map.of("betas", List.of(0.9, 0.999), "meta-lr", 0.1),
            Map.of("meta-lr", 0.003),
            Map.of("meta-lr", 0.1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "seed",
        "=1",
        "seed=",
        "seed=1,",
        "seed=1,,2",
        "seed=1, ,2",
        "betas=[1,2",
        "betas=[1]2"
      })
  void malformedAxisIsRefused(String axis) {
    assertThatThrownBy(() -> Grid.parse(List.of(axis)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(axis);
  }

  @Property(tries = 50, seed = "3")
  boolean numbersSurviveBeingWrittenAsAnAxis(@ForAll long first, @ForAll List<Long> rest) {
    List<String> values =
        Stream.concat(Stream.of(first), rest.stream()).map(String::valueOf).toList();
    return values.equals(Grid.parse(List.of("seed=" + String.join(",", values))).get("seed"));
  }
}
