package org.maml4j.experiments;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.Device;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.internal.torch.Torch;

class HostStateTest {
  /** DJL's optimizers step in place, which libtorch forbids in gradient mode. */
  private static boolean canUpdateAWeight() {
    try (NDManager host = Torch.newManager(Device.cpu())) {
      NDArray weight = host.ones(new Shape(2));
      weight.setRequiresGradient(true);
      weight.subi(host.ones(new Shape(2)));
      return true;
    } catch (EngineException e) {
      return false;
    }
  }

  private static List<Object> hostState() {
    return Arrays.asList(
        canUpdateAWeight(),
        System.getProperty("ai.djl.offline"),
        System.getProperty("OPT_OUT_TRACKING"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"maml", "meta-sgd"})
  void trainingAndLoadingKeepTheGradientModeAndDjlsProperties(
      String algorithm, @TempDir Path runs) {
    List<Object> before = hostState();
    Config config =
        Config.defaults()
            .with("dataset", "sinusoid")
            .with("algorithm", algorithm)
            .with("offline", true)
            .with("iterations", 1)
            .with("meta-batch-size", 2)
            .with("valid-tasks", 2)
            .with("test-tasks", 2)
            .with("runs-dir", runs.toString());

    Experiments.load(Experiments.train(config).dir()).close();

    assertThat(hostState()).isEqualTo(before);
  }
}
