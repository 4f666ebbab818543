package org.maml4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Properties;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The problem of {@code pytorch_values.py}, and PyTorch's answers to it. */
public final class PyTorchValues {
  public static final int STEPS = 20;

  private PyTorchValues() {}

  public static Network network() {
    return new Product(new double[] {0.5, -1}, new double[] {2, 0, -0.25});
  }

  public static Task task(long step) {
    PlainArray x = row(i -> 1 + Math.cos(3.0 * step + i));
    PlainArray y = row(i -> Math.sin(step + 2.0 * i));
    return Task.of(x, y, x, y);
  }

  private static PlainArray row(IntToDoubleFunction element) {
    return PlainArray.of(IntStream.range(0, 5).mapToDouble(element).toArray(), 1, 5);
  }

  public static void assertMatches(String name, double[] actual) {
    Properties values = new Properties();
    try (InputStream file = PyTorchValues.class.getResourceAsStream("/pytorch.properties")) {
      values.load(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    double[] expected =
        Arrays.stream(values.getProperty(name).split(" "))
            .mapToDouble(Double::parseDouble)
            .toArray();
    assertThat(actual).as(name).containsExactly(expected, within(1e-12));
  }
}
