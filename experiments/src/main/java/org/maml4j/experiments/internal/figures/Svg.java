package org.maml4j.experiments.internal.figures;

import j2html.TagCreator;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Locale;
import org.maml4j.experiments.internal.analysis.Columns;

/**
 * The elements that figures are made of. Text is escaped and laid out by the viewer, so drawing
 * needs no fonts.
 */
final class Svg {
  static final String INK = "#1f2933";
  static final String FAINT = "#616e7c";

  /** Okabe and Ito's colours, which the colour-blind can tell apart. */
  private static final List<String> COLOURS =
      List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#323f4b");

  private Svg() {}

  static String colour(int index) {
    return index < COLOURS.size() ? COLOURS.get(index) : "hsl(" + index * 137 % 360 + ",55%,42%)";
  }

  /** Returns a picture that stands alone as a file, and also inside a page. */
  static String picture(String title, int width, int height, List<DomContent> parts) {
    return element("svg", "xmlns", "http://www.w3.org/2000/svg", "role", "img")
        .attr("aria-label", Columns.printable(title))
        .attr("viewBox", "0 0 " + width + " " + height)
        .attr("width", width)
        .attr("height", height)
        .attr("font-family", "system-ui, sans-serif")
        .attr("font-size", 12)
        .with(element("rect", "width", width, "height", height, "fill", "#fff"))
        .with(parts)
        .render();
  }

  /** Makes an element from its attributes' names and values, in turn. */
  static Element element(String name, Object... attributes) {
    Element element = new Element(name);
    for (int i = 0; i < attributes.length; i += 2) {
      Object value = attributes[i + 1];
      element.attr(attributes[i].toString(), value instanceof Double x ? number(x) : value);
    }
    return element;
  }

  static Element text(double x, double y, String anchor, String colour, String text) {
    return element("text", "x", x, "y", y, "text-anchor", anchor, "fill", colour)
        .withText(Columns.printable(text));
  }

  /** Returns what the viewer shows under the pointer. */
  static DomContent tip(String text) {
    return element("title").with(TagCreator.text(Columns.printable(text)));
  }

  /** Cuts the middle out of text that is too long, since names differ at either end. */
  static String shorten(String text, int most) {
    int[] letters = text.codePoints().toArray();
    int half = (most - 1) / 2;
    return letters.length <= most
        ? text
        : new String(letters, 0, half) + "…" + new String(letters, letters.length - half, half);
  }

  static String number(double value) {
    return String.format(Locale.ROOT, "%.1f", value);
  }

  static final class Element extends ContainerTag<Element> {
    private Element(String name) {
      super(name);
    }
  }
}
