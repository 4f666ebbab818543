package org.maml4j.formats.internal.pictures;

import java.util.Locale;
import java.util.stream.Stream;
import org.maml4j.InputException;

/** How a picture is brought to a network's size. */
public enum Resize {
  /** Stretches the whole picture with Pillow's Lanczos filter. */
  LANCZOS,
  /** Stretches it by taking the nearest pixel, as Pillow does to a black-and-white file. */
  NEAREST,
  /** Centres a dark drawing and scales it to fill the frame, as light ink on black. */
  INK;

  /** Tells whether it makes dark ink light by itself, so that nothing else needs to. */
  public boolean inverts() {
    return this == INK;
  }

  /** Returns the one of this name, or refuses it. */
  public static Resize named(String name) {
    return Stream.of(values())
        .filter(each -> each.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new InputException("--resize is \"" + name + "\". Use lanczos, nearest or ink."));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
