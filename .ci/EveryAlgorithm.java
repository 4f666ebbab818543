import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Result;

/** Trains every algorithm on the tape and our own kernels, which need a JVM that the tests lack. */
public final class EveryAlgorithm {
  private static final List<String> ALGORITHMS =
      List.of(
          "maml",
          "fomaml",
          "anil",
          "reptile",
          "meta-sgd",
          "meta-curvature",
          "maml++",
          "imaml",
          "protonet",
          "pretrain",
          "matching",
          "relation",
          "r2d2",
          "metaoptnet",
          "boil",
          "proto-maml",
          "cavia",
          "unicorn",
          "kfo",
          "baseline++",
          "meta-baseline",
          "cosface");

  private EveryAlgorithm() {}

  /** Takes a folder for the runs. */
  public static void main(String[] arguments) throws IOException {
    Config small =
        Config.of(
                Map.of(
                    "dataset",
                    "glyphs",
                    "model",
                    "cnn4",
                    "width",
                    8,
                    "shots",
                    2,
                    "meta-batch-size",
                    3,
                    "micro-batch",
                    1,
                    "valid-every",
                    0,
                    "test-tasks",
                    0,
                    "dropout",
                    0.1))
            .with("image-size", 16)
            .with("schedule", "cosine")
            .with("schedule-horizon", 4);
    Path scratch = Path.of(arguments[0]);
    for (String algorithm : ALGORITHMS) {
      check(small.with("algorithm", algorithm), scratch);
    }
    check(
        small.with("algorithm", "maml++").with("norm", "inductive").with("model", "resnet12"),
        scratch);
    check(small.with("adaptation-steps", 3).with("checkpoint-inner-steps", true), scratch);
  }

  private static void check(Config config, Path scratch) throws IOException {
    Result whole = train(config, scratch.resolve("whole"), 4);
    train(config.with("workers", 1), scratch.resolve("halves"), 2);
    Result resumed = train(config.with("workers", 3), scratch.resolve("halves"), 4);
    require(whole.config().toMap().get("inner-loop").equals("tape"), "is not on the tape", config);
    require(
        resumed.stepsTrained() == 2 && tensors(resumed).equals(tensors(whole)),
        "changes with workers or resuming",
        config);

    // Adam would turn the rounding of tiny gradients into whole steps.
    Config gentle = config.with("optimizer", "sgd").with("meta-lr", 0.01);
    if (whole.config().toMap().containsKey("fast-lr")) {
      gentle = gentle.with("fast-lr", 0.01); // Long steps make much of one flipped ReLU.
    }
    compare(gentle, scratch);
  }

  private static void compare(Config taped, Path scratch) throws IOException {
    Config plain = taped.with("inner-loop", "autograd");
    Result start = train(plain.with("test-tasks", 2), scratch.resolve("autograd"), 0);
    double loss = loss(train(taped.with("test-tasks", 2), scratch.resolve("tape"), 0));
    require(Math.abs(loss - loss(start)) < 1e-3 * loss, "tests otherwise than autograd", taped);

    ByteBuffer before = tensors(start);
    ByteBuffer expected = tensors(train(plain, scratch.resolve("autograd"), 1));
    double error =
        distance(tensors(train(taped, scratch.resolve("tape"), 1)), expected)
            / distance(before, expected);

    require(error < 0.02, "takes another step than autograd, by " + error, taped);
  }

  private static double distance(ByteBuffer one, ByteBuffer other) {
    FloatBuffer a = one.asFloatBuffer();
    FloatBuffer b = other.asFloatBuffer();
    return Math.sqrt(
        IntStream.range(0, b.limit()).mapToDouble(i -> Math.pow(a.get(i) - b.get(i), 2)).sum());
  }

  private static Result train(Config config, Path runs, int iterations) {
    return Experiments.train(
        config.with("runs-dir", runs.toString()).with("iterations", iterations));
  }

  private static double loss(Result result) {
    return result.last().test().orElseThrow().loss();
  }

  private static ByteBuffer tensors(Result result) throws IOException {
    Path file = result.dir().resolve("checkpoints").resolve("last.safetensors");
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
    return bytes.position(Long.BYTES + (int) bytes.getLong(0));
  }

  private static void require(boolean holds, String fault, Config config) {
    if (!holds) {
      throw new AssertionError("This run " + fault + ": " + config.toMap());
    }
  }
}
