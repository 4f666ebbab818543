package org.maml4j.benchmarks;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.maml4j.PlainArray;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Metric;
import org.maml4j.tasksets.Split;

/**
 * Serves {@code peers/torch_exports.py}. Takes a folder and models' names. Writes a test task and
 * each model's export after a few steps, and prints its logits on that task's queries.
 */
public final class Exported {
  private Exported() {}

  /** Trains and exports each model. */
  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    Config tasks = Config.defaults().with("dataset", "glyphs");
    Experiments.episodes(tasks, Split.TEST, 1, folder.resolve("task.safetensors"));
    AtomicReference<PlainArray> latest = new AtomicReference<>();
    Metric keep =
        (outputs, targets) -> {
          latest.set(outputs);
          return 0;
        };
    for (String model : Arrays.copyOfRange(arguments, 1, arguments.length)) {
      Config config =
          tasks
              .with(Config.of(Map.of("model", model, "iterations", 5, "meta-batch-size", 2)))
              .with(Config.of(Map.of("valid-tasks", 0, "test-tasks", 1, "runs-dir", folder)))
              .with("test-adaptation-steps", 0);
      Path run = Experiments.train(config, new Listener() {}, Map.of("keep", keep)).dir();
      Experiments.export(run, "last", folder.resolve(model + ".safetensors"));
      System.out.println(Arrays.toString(Objects.requireNonNull(latest.get()).toDoubles()));
    }
  }
}
