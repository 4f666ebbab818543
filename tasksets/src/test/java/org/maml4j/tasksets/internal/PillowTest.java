package org.maml4j.tasksets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected files come from src/test/python/make_pillow_files.py. */
class PillowTest {
  private static byte[] resource(String name) throws IOException {
    try (InputStream in = PillowTest.class.getResourceAsStream("/pillow/" + name)) {
      return in.readAllBytes();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"one-bit", "grey", "palette", "colour", "transparent"})
  void resizingEqualsPillowsToTheBit(String name) throws IOException {
    GreyImage image = GreyImage.fromPng(resource(name + ".png"));
    ByteArrayOutputStream resized = new ByteArrayOutputStream();
    for (int size : new int[] {7, 28, 40}) {
      resized.write(image.resized(new Lanczos(size)));
    }
    assertThat(resized.toByteArray()).isEqualTo(resource(name + ".grey"));
  }

  @Property(tries = 50, seed = "4")
  void aPngThatIsCutShortIsRefused(@ForAll @IntRange(max = 80) int percent) throws IOException {
    byte[] whole = resource("colour.png");
    byte[] cut = Arrays.copyOf(whole, whole.length * percent / 100);
    assertThatThrownBy(() -> GreyImage.fromPng(cut)).isInstanceOf(IOException.class);
  }
}
