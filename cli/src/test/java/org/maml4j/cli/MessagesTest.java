package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest extends CommandLineFixture {
  @Test
  void adviceHasOnlyOptionsOfTheCommandAsTheyWereTyped() {
    String eval = "eval " + run("") + " --runs-dir DIR/runs --test-tasks 2";
    assertThat(ask(eval + " --fast-lr 1e30").err())
        .contains("--fast-lr")
        .doesNotContain("--meta-lr", "--test-fast-lr");
    assertThat(refusal(eval + " --adaptation-steps 0 --fast-lr 1"))
        .contains("--fast-lr would have no effect")
        .doesNotContain("--test-");
    assertThat(refusal(eval + " --meta-lr 1")).contains("belongs to train");
    assertThat(refusal("probe DIR --batch-size 0")).contains("--batch-size is");
    assertThat(refusal("data --dataset features")).contains("probe DIR").doesNotContain("--model");
  }

  @Test
  void valueThatWasNotTypedIsTracedToItsSource() throws IOException {
    Files.writeString(dir.resolve("a.yaml"), "ways: 5000");
    assertThat(refusal("train --config DIR/a.yaml" + TINY))
        .contains("--ways 5000 comes from --config");
    assertThat(refusal("train --ways 5000" + TINY)).doesNotContain("comes from");
    Files.writeString(dir.resolve("a.yaml"), "");
    assertThat(remarks("train --config DIR/a.yaml" + TINY)).contains("sets no option");
  }

  @Test
  void presetThatUndoesPartsOfAnAlgorithmIsNamedAndCanBeLifted() {
    String line =
        "train --preset omniglot-fc-5w1s --algorithm maml++" + TINY + " --schedule-horizon 100";
    assertThat(remarks(line))
        .contains(
            "leaves out 8",
            "comes from --preset",
            "--adaptation-steps 1 instead of 3",
            "no multi-step loss");
    String whole = " --adaptation-steps 3 --fast-lr 0.1 --no-adapt none";
    assertThat(remarks(line + whole)).doesNotContain("Warning");
    assertThat(run(" --no-adapt none")).isEqualTo(run(""));
    assertThat(remarks("train --algorithm reptile --adaptation-steps 1" + TINY))
        .contains("plain training");
  }

  @Test
  void nameThatPromisesAnotherFormatIsRefused() {
    String run = run(" --iterations 1 --keep-every 1") + " --runs-dir DIR/runs";
    assertThat(refusal("export " + run + " --out DIR/a.onnx")).contains(".safetensors");
    assertThat(refusal("average " + run + " --last 1 --out DIR/a.PT")).contains(".safetensors");
    assertThat(refusal("extract " + run + " --out DIR/a.npy")).contains("Give a folder");
    assertThat(refusal("sweep --grid seed=1,2 --csv DIR/a.xlsx" + TINY)).contains(".csv");
    assertThat(dir).isDirectoryNotContaining("glob:**/a.*");
    for (String name : List.of("rate-0.1", "tmp.Xq3ZkP0aLm", "w.safetensors.tmp", "w.v2")) {
      remarks("export " + run + " --out DIR/" + name);
      assertThat(dir.resolve(name)).isRegularFile();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.toml | ways = 5                   | Only YAML and JSON
          a.yaml | data-dir: "C:\\Users\\me"  | write a path with /
          a.json | {"runs-dir": "data\\temp"} | write a path with /
          a.yaml | tag: “one”                 | curly quotes
          a.json | {“ways”: 5}                | curly quotes
          a.yaml | fast-lr: 0,1               | point for decimals
          """)
  void configAsAnEditorSpoilsItNamesTheCause(String name, String content, String cause)
      throws IOException {
    Files.writeString(dir.resolve(name), content);
    assertThat(refusal("train --config DIR/" + name + TINY)).contains(cause).hasLineCount(1);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void controlsInNamesAreEscapedAndJsonStaysExact() throws IOException {
    String name = "a" + (char) 27 + "[31m\n\t" + (char) 127;
    String shown = "a\\u001b[31m\\n\\t\\u007f";
    for (String label : List.of(name, "b")) {
      BufferedImage image = new BufferedImage(4, 4, BufferedImage.TYPE_BYTE_GRAY);
      image.setRGB(0, 0, 0x202020 * label.length() / 2);
      Path folder = Files.createDirectories(dir.resolve("birds").resolve(label));
      ImageIO.write(image, "png", folder.resolve("1.png").toFile());
    }
    String data = "data --dataset folder --data-dir DIR/birds";
    assertThat(ask(data).out()).contains(shown);
    assertThat(new ObjectMapper().readTree(ask(data + " --json").out()).findValuesAsText("name"))
        .contains(name);
    Reply named = ask("predict " + run("") + " --runs-dir DIR/runs --support DIR/birds DIR/birds");
    assertThat(named.out()).contains(shown).hasLineCount(2);
    assertThat(named.out().lines()).allMatch(line -> line.matches("\\P{Cc}+(\t\\P{Cc}+){2}"));
    assertThat(refusal("eval " + name)).contains(shown).hasLineCount(1);
  }
}
