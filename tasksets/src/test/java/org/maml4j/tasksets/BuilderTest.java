package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.InputException;
import org.maml4j.internal.Offline;
import org.maml4j.tasksets.internal.datasets.EnvironmentVariables;

class BuilderTest {
  static Stream<Arguments> nonsense() {
    return Stream.of(
        refused("--ways is 0", b -> b.ways(0)),
        refused("--ways is 1", b -> b.ways(1)),
        refused("--shots is 0", b -> b.shots(0)),
        refused("--shots is 2147483647", b -> b.shots(Integer.MAX_VALUE)),
        refused("--queries is -1", b -> b.queries(-1)),
        refused("--test-shots is 0", b -> b.testShots(0)),
        refused("--test-queries is 0", b -> b.testQueries(0)),
        refused("--num-tasks is -1", b -> b.numTasks(-1)),
        refused("--image-size is 0", b -> b.imageSize(0)),
        refused("--channels is 2", b -> b.channels(2)),
        refused("--mirror some/folder", b -> b.mirror(URI.create("some/folder"))));
  }

  private static Arguments refused(String message, UnaryOperator<Tasksets.Builder> option) {
    return Arguments.of(message, option);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("nonsense")
  void nonsenseIsRefusedByNameBeforeDataIsLookedFor(
      String message, UnaryOperator<Tasksets.Builder> option, @TempDir Path empty) {
    assertThatThrownBy(() -> option.apply(Tasksets.omniglot(empty).offline(true)).open())
        .isExactlyInstanceOf(InputException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void foldersFollowThePlatformUnlessAVariableIsSet() {
    Map<String, String> home = Map.of("HOME", "h", "LOCALAPPDATA", "local", "MAML_DATA_DIR", "");
    assertThat(new EnvironmentVariables(home, "Linux").dataDir())
        .isEqualTo(Path.of("h/.cache/maml4j/data"));
    assertThat(new EnvironmentVariables(home, "Mac OS X").cacheDir())
        .isEqualTo(Path.of("h/Library/Caches/maml4j"));
    assertThat(new EnvironmentVariables(home, "Windows 11").cacheDir())
        .isEqualTo(Path.of("local/maml4j"));
    assertThat(new EnvironmentVariables(Map.of("XDG_CACHE_HOME", "x"), "Linux").cacheDir())
        .isEqualTo(Path.of("x/maml4j"));
    EnvironmentVariables set =
        new EnvironmentVariables(Map.of("MAML_DATA_DIR", "d", "MAML_CACHE_DIR", "c"), "Linux");
    assertThat(List.of(set.dataDir(), set.cacheDir())).containsExactly(Path.of("d"), Path.of("c"));
  }

  @ParameterizedTest
  @CsvSource({"true,true", "1,true", "ture,true", "FALSE,false", "0,false", "'',false"})
  void onlyAClearNoAllowsConnections(String value, boolean offline) {
    assertThat(Offline.isSetIn(Map.of("MAML_OFFLINE", value))).isEqualTo(offline);
  }
}
