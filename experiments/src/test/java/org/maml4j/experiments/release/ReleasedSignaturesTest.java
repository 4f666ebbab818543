package org.maml4j.experiments.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;

/** A command finds the run folder that it made under release 0.1.0. */
class ReleasedSignaturesTest {
  @TempDir static Path dir;
  private static TinyData data;

  @BeforeAll
  static void writeData() throws IOException {
    data = TinyData.write(dir);
  }

  static List<Pin> pins() throws IOException {
    return Pin.in("signatures.txt");
  }

  @ParameterizedTest
  @MethodSource("pins")
  void aRunKeepsItsSignatureOrItsRefusal(Pin pin) {
    assertThat(signature(pin)).isEqualTo(pin.expected());
  }

  static String signature(Pin pin) {
    Listener untilStarted =
        new Listener() {
          @Override
          public void started(Path run, Config config) {
            throw new Started(run.getFileName().toString());
          }
        };
    try {
      Config config = data.locate(pin.config()).with("runs-dir", dir.resolve("runs"));
      return Experiments.train(config, untilStarted).signature();
    } catch (Started started) {
      return started.getMessage();
    } catch (InputException e) {
      return Pin.REFUSED;
    }
  }

  /** Ends a run as soon as it has a signature, which is the message. */
  private static final class Started extends RuntimeException {
    private static final long serialVersionUID = 1;

    Started(String signature) {
      super(signature);
    }
  }
}
