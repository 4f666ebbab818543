package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.experiments.internal.resolve.Signature;
import org.maml4j.formats.internal.files.Json;

class ConfigTest {
  private static String signature(Config config) {
    return Signature.of(RunSpec.of(config), Map.of("data", "abc"));
  }

  @Test
  void defaultsFollowOtherOptions() {
    assertThat(Config.defaults().with("shots", 1).with("channels", 3).resolved().toMap())
        .containsEntry("test-queries", 1)
        .containsEntry("model", "cnn4")
        .containsEntry("width", 32);
    Config sinusoid = Config.defaults().with("dataset", "sinusoid").with("ways", 7);
    assertThat(sinusoid.with("meta-lr", "3e-2").resolved().toMap())
        .containsEntry("model", "mlp")
        .containsEntry("test-fast-lr", 0.01)
        .containsEntry("meta-lr", 0.03)
        .doesNotContainKeys("ways", "norm", "image-size", "momentum");
  }

  @Test
  void resolvedConfigSurvivesJson() throws IOException {
    Config config =
        Config.defaults()
            .with("no-adapt", List.of("a.*", "b.*"))
            .with("seed", Long.MIN_VALUE)
            .with("data-dir", Path.of("a, b"))
            .with("offline", true)
            .resolved();
    Map<String, Object> read =
        new ObjectMapper().readValue(Json.line(config.toMap()), new TypeReference<>() {});
    assertThat(Config.of(read).resolved()).isEqualTo(config);
  }

  @ParameterizedTest
  @CsvSource({"meta_lr,meta-lr", "itrations,iterations", "batch-size,meta-batch-size", "way,ways"})
  void unknownNameSuggestsTheNearest(String typed, String meant) {
    assertThatThrownBy(() -> Config.defaults().with(typed, 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("Did you mean \"" + meant + "\"");
  }

  @Test
  void signatureIsPinned() {
    // From sha256sum, on the sorted name=value lines written out by the documented rule.
    assertThat(signature(Config.defaults())).isEqualTo("0a7749e6");
  }

  @ParameterizedTest
  @CsvSource({
    "iterations,7,false",
    "workers,7,false",
    "micro-batch,7,false",
    "inner-loop,autograd,false",
    "test-shots,1,false",
    "data-dir,x,false",
    "log-every,7,false",
    "fast-lr,5e-1,false",
    "fast-lr,0.4,true",
    "skip-bad-images,true,false",
    "split-scheme,random,false",
    "augment,none,false",
    "split-scheme,vinyals,true",
    "augment,flip,true",
    "pixel-std,0.5,true",
    "num-tasks,7,true",
    "tag,x,true",
    "seed,7,true",
    "precision,fp64,true"
  })
  void onlyWhatChangesTrainingChangesTheSignature(String name, String value, boolean changes) {
    String changed = signature(Config.defaults().with(name, value));
    assertThat(!changed.equals(signature(Config.defaults()))).isEqualTo(changes);
  }

  @Test
  void orderOfAugmentationsLeavesTheSignatureAlone() {
    assertThat(signature(Config.defaults().with("augment", "jitter,Crop,crop")))
        .isEqualTo(signature(Config.defaults().with("augment", "crop,jitter")));
  }

  @Test
  void laterOptionLeavesSignaturesAloneOnlyAtItsNeutralValue() {
    List<Option<?>> later =
        List.of(
            Option.of("new", Kind.count(0), "New.")
                .orElse(3)
                .neutral(0)
                .in(Group.RUN, Role.SIGNATURE));
    assertThat(Settings.resolve(later, Map.of("new", 0)).signed()).isEmpty();
    assertThat(Settings.resolve(later, Map.of()).signed()).containsEntry("new", 3);
  }
}
