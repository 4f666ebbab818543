package org.maml4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The flags and JSON keys of release 0.1.0 are all still there. More may be. */
class ReleasedCommandsTest {
  private static final Path PINS = Path.of("src/test/resources/release-0.1.0");
  private static final Pattern FLAGS = Pattern.compile("(?m)^ {2,6}(-[^\\s,]+(?:, -[^\\s,]+)*)");
  private static final String TINY =
      " --runs-dir DIR/runs --width 2 --ways 2 --shots 1 --meta-batch-size 2 --iterations 2"
          + " --log-every 1 --keep-every 1 --valid-tasks 2 --test-tasks 2 --micro-batch 1"
          + " --intra-op-threads 1 --workers 1";
  private static final String IMAGES = " --dataset folder --data-dir DIR/images --image-size 16";

  private final ObjectMapper mapper = new ObjectMapper();
  private final Set<String> keys = new TreeSet<>();

  @TempDir Path dir;

  @Test
  void everyCommandKeepsItsFlags() throws IOException {
    List<String> released = Files.readAllLines(PINS.resolve("flags.txt"));
    Set<String> present = flags(released.stream().map(line -> line.split(" ")[0]).distinct());
    assertNoneMissing(released, present);
  }

  @Test
  void everyOutputAndStoredFileKeepsItsKeys() throws IOException {
    assertNoneMissing(Files.readAllLines(PINS.resolve("json-keys.txt")), keys());
  }

  private static void assertNoneMissing(List<String> released, Set<String> present) {
    assertThat(released).isNotEmpty();
    assertThat(released.stream().filter(line -> !present.contains(line))).as("missing").isEmpty();
  }

  /** Lines such as {@code train --augment=X...}, which tell how many values a flag takes. */
  Set<String> flags(Stream<String> commands) {
    Set<String> flags = new TreeSet<>();
    for (String command : commands.toList()) {
      Matcher lines = FLAGS.matcher(call(command + " --help"));
      while (lines.find()) {
        for (String flag : lines.group(1).split(", ")) {
          flags.add(command + " " + flag.replaceFirst("=[A-Z=]+", "=X"));
        }
      }
    }
    return flags;
  }

  /** Lines such as {@code eval .by_step[].loss}. */
  Set<String> keys() throws IOException {
    writeImages();
    String run = "DIR/runs/" + json("train" + IMAGES + TINY).get("run").asText();
    String twin = "DIR/runs/" + json("train --seed 1" + IMAGES + TINY).get("run").asText();
    String other =
        "DIR/runs/" + json("train --algorithm maml++" + IMAGES + TINY).get("run").asText();
    String runs = String.join(" ", run, twin, other);
    json("train --dataset sinusoid" + TINY.replace("runs ", "waves ").replace(" --ways 2", ""));
    json("eval " + run);
    json("eval " + run + " --split validation --ways 2 --test-shots 2");
    json("predict " + run + " DIR/support/0/0.png --support DIR/support");
    json("data" + IMAGES);
    json("episodes --out DIR/episodes.safetensors --count 1 --ways 2 --shots 1" + IMAGES);
    json("export " + run + " --out DIR/export.safetensors");
    json("average " + run + " --last 2 --out DIR/average.safetensors");
    json("extract " + run + " --split train --out DIR/features");
    json("probe DIR/features --epochs 1 --runs-dir DIR/probes");
    json("runs --runs-dir DIR/runs");
    json("compare " + runs);
    json("sweep --grid seed=42,1" + IMAGES + TINY);
    json("report " + run + " --out DIR/report.html");
    try (Stream<Path> files = Files.walk(dir)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        addStored(file);
      }
    }
    return keys;
  }

  private void addStored(Path file) throws IOException {
    String name =
        dir.relativize(file).toString().replace('\\', '/').replaceAll("[0-9a-f]{8,}", "HASH");
    if (name.endsWith(".json")) {
      add(name + " ", mapper.readTree(file.toFile()));
    } else if (name.endsWith(".jsonl")) {
      for (String line : Files.readAllLines(file)) {
        add(name + " ", mapper.readTree(line));
      }
    } else if (name.endsWith(".safetensors")
        && !name.matches(".*/(best|previous|step-\\d+)\\..*")) {
      byte[] bytes = Files.readAllBytes(file);
      int length = (int) ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong();
      JsonNode header = mapper.readTree(bytes, Long.BYTES, length);
      header.fieldNames().forEachRemaining(tensor -> keys.add(name + " " + tensor));
      add(name + " __metadata__", header.path("__metadata__"));
    }
  }

  private JsonNode json(String line) throws IOException {
    JsonNode json = mapper.readTree(call(line + " --json"));
    add(line.split(" ")[0] + " ", json);
    return json;
  }

  private void add(String path, JsonNode json) throws IOException {
    if (json.isArray()) {
      for (JsonNode item : json) {
        add(path + "[]", item);
      }
    } else if (json.isTextual() && json.asText().startsWith("{")) {
      // The metadata of safetensors holds only strings.
      add(path, mapper.readTree(json.asText()));
    }
    for (var field : json.properties()) {
      keys.add(path + "." + field.getKey());
      add(path + "." + field.getKey(), field.getValue());
    }
  }

  /** Runs a command line in which {@code DIR} stands for the temporary folder. */
  private String call(String line) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] args =
        Stream.of(line.split(" "))
            .map(word -> word.replace("DIR", dir.toString()))
            .toArray(String[]::new);
    int status = new Main(new PrintWriter(out), new PlainDisplay(new PrintWriter(err))).run(args);
    assertThat(status).as("%s%n%s", line, err).isZero();
    return out.toString();
  }

  private void writeImages() throws IOException {
    for (int i = 0; i < 15 * 5; i++) {
      BufferedImage image = new BufferedImage(16, 16, BufferedImage.TYPE_INT_RGB);
      image.setRGB(i % 16, i / 16, 0xffffff);
      for (String folder : i < 2 * 5 ? List.of("images", "support") : List.of("images")) {
        Path parent = Files.createDirectories(dir.resolve(folder + "/" + i / 5));
        ImageIO.write(image, "png", parent.resolve(i + ".png").toFile());
      }
    }
  }
}
