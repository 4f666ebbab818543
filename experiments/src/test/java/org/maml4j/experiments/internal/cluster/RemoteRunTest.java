package org.maml4j.experiments.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.run.OpenData;
import org.maml4j.experiments.internal.run.ReplicaSpec;
import org.maml4j.experiments.internal.run.Run;
import org.maml4j.experiments.internal.store.RunFolder;
import org.maml4j.tasksets.Progress;

class RemoteRunTest {
  @TempDir Path runs;

  private RemoteRun run(int iterations) {
    Config config =
        Config.of(
            Map.of(
                "dataset",
                "sinusoid",
                "meta-batch-size",
                4,
                "iterations",
                iterations,
                "valid-every",
                0,
                "test-tasks",
                0,
                "runs-dir",
                runs));
    try (OpenData data = OpenData.of(config, Progress.SILENT);
        Run run = Run.open(config, data, warning -> {})) {
      return new RemoteRun(
          "seed=42",
          ReplicaSpec.of(config.toMap(), data),
          run.folder().dir().toString(),
          runs.resolve("witness").toString());
    }
  }

  @Test
  void aRunsFolderThatIsNotTheDriversIsRefused() {
    assertThatThrownBy(() -> run(1).train(1, () -> false))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(runs + " is not the driver's");
    assertThat(runs).isEmptyDirectory();
  }

  @Test
  void thePlanFitsTheTasksCoresAndIsKeptOnOthers() throws IOException {
    Files.createFile(runs.resolve("witness"));
    RunFolder folder = new RunFolder(Path.of(run(1).dir()));

    run(1).train(1, () -> false);
    assertThat(folder.options()).containsEntry("micro-batch", 4).containsEntry("workers", 1);

    assertThat(run(2).train(4, () -> false)).isEmpty();
    assertThat(folder.options()).containsEntry("micro-batch", 4).containsEntry("workers", 4);
  }

  @Test
  void otherPluginCodeIsRefused() {
    ReplicaSpec own = run(1).replica();
    ReplicaSpec other =
        new ReplicaSpec(
            own.options(), own.dataOptions(), own.fingerprint(), "1a2b3c4d", Map.of(), List.of());

    assertThatThrownBy(() -> Replica.of(other))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("code is not the driver's");
  }
}
