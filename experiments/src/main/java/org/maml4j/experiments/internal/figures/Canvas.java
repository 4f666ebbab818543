package org.maml4j.experiments.internal.figures;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.Printable;

/**
 * The place of one SVG figure, which each drawing replaces: under the running cell of an IJava
 * notebook, or else a temporary file.
 */
public final class Canvas implements Consumer<String> {
  /** The kernel brings this class, and no Maven repository has it. */
  private static final String DISPLAY = "io.github.spencerpark.ijava.runtime.Display";

  private @Nullable Object displayId;
  private @Nullable Path file;

  @Override
  public void accept(String svg) {
    try {
      display(Class.forName(DISPLAY), svg);
    } catch (ClassNotFoundException noNotebook) {
      write(svg);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This kernel cannot display figures. Use IJava 1.4.", e);
    }
  }

  private void display(Class<?> kernel, String svg) throws ReflectiveOperationException {
    String[] types = {"image/svg+xml"};
    if (displayId == null) {
      displayId =
          kernel.getMethod("display", Object.class, String[].class).invoke(null, svg, types);
    } else {
      kernel
          .getMethod("updateDisplay", String.class, Object.class, String[].class)
          .invoke(null, displayId, svg, types);
    }
  }

  private void write(String svg) {
    try {
      if (file == null) {
        file = Files.createTempFile("maml4j-", ".svg");
        System.out.println(Printable.name("Figure: " + file));
      }
      Files.writeString(file, svg);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write a figure into the temporary folder.", e);
    }
  }
}
