package org.maml4j.experiments.internal.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.experiments.internal.options.Option;

class ImageSizeTest {
  private static Option<?> option() {
    return PixelOptions.SHAPE.get(0);
  }

  @Test
  void aSquareIsStoredAsANumberAndAnyOtherExtentAsText() {
    assertThat(
            Stream.of(32, "32.0", "32x32", "32x48", "32 X 48", "48×32")
                .<Object>map(option()::parse))
        .containsExactly(32, 32, 32, "32x48", "32x48", "48x32");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "32x", "x32", "32x513", "3x32x48"})
  void otherSizesAreRefused(String text) {
    assertThatThrownBy(() -> option().parse(text)).hasMessageContainingAll("1 to 512", "32x48");
  }
}
