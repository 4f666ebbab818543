package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.resolve.ExpectedPixels;
import org.maml4j.formats.internal.arrays.Safetensors;

class InitTest extends CommandLineFixture {
  @Test
  void runIsTheSameStartAsItsLastCheckpoint() {
    String first = run(" --seed 1");
    String heir = run(" --init DIR/runs/" + first + "/checkpoints/last.safetensors");
    assertThat(run(" --init DIR/runs/" + first)).isEqualTo(heir);
    assertThat(run(" --init " + first.substring(0, 6))).isEqualTo(heir).isNotEqualTo(run(""));
  }

  @Test
  void otherPixelsAreNamedForCheckpointsAndExports() {
    String pixels = " --model omniglot-cnn --pixel-mean 0.5 --pixel-std 0.25";
    String first = run(pixels);
    remarks("export " + first + " --runs-dir DIR/runs --out DIR/w.safetensors");
    for (String init : List.of(first, "DIR/w.safetensors")) {
      String line = "train --init " + init + TINY;
      assertThat(remarks(line + pixels)).doesNotContain("Warning");
      assertThat(remarks(line + " --model omniglot-cnn"))
          .contains("--pixel-mean 0.5 (here 0)", "--pixel-std 0.25 (here 1)");
    }
    assertThat(remarks("train --init " + first + TINY + pixels + " --image-size 20"))
        .contains("--image-size 28 (here 20)");
  }

  @Test
  void inversionIsPartOfThePixelsAndEqualNumbersAreOne() {
    Map<String, Object> drawings =
        Map.of("dataset", "omniglot", "image-size", 28, "channels", 3, "pixel-mean", List.of(0.5));
    Map<String, Object> photographs =
        Map.of(
            "dataset",
            "folder",
            "image-size",
            28,
            "channels",
            3,
            "pixel-mean",
            List.of(0.5, 0.5, 0.5));
    assertThat(
            ExpectedPixels.of(drawings)
                .differenceFrom(ExpectedPixels.of(photographs))
                .orElseThrow())
        .contains("inverted")
        .doesNotContain("--pixel-mean");
  }

  @Test
  void countersOfAnyNameAreNoWeights() throws IOException {
    remarks("export " + run("") + " --runs-dir DIR/runs --out DIR/w");
    Map<String, PlainArray> tensors =
        new LinkedHashMap<>(Safetensors.read(dir.resolve("w")).tensors());
    tensors.put("global_step", PlainArray.of(new long[] {7}));
    write(tensors);
    assertThat(remarks("train --init DIR/w" + TINY)).contains("left out 1", "global_step");
    tensors.put("head.bias", tensors.remove("classifier.bias"));
    write(tensors);
    assertThat(refusal("train --init DIR/w" + TINY))
        .contains("head.bias", "classifier.bias")
        .doesNotContain("finite");
  }

  private void write(Map<String, PlainArray> tensors) throws IOException {
    try (OutputStream out = Files.newOutputStream(dir.resolve("w"))) {
      new Safetensors(tensors, Map.of()).writeTo(out);
    }
  }
}
