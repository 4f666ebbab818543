package org.maml4j.experiments.internal.figures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.StringReader;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.internal.figures.Chart.Point;
import org.maml4j.internal.batches.Outcome;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

class FiguresTest {
  private static final String SCRIPT = "<script>\"&";

  static Document parse(String svg) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new InputSource(new StringReader(svg)));
  }

  @Test
  void classNamesStayTextAndMistakesAreNamed() throws Exception {
    PlainArray images = PlainArray.of(new float[] {0, 1}, 2, 1, 1, 1);
    PlainArray labels = PlainArray.of(new long[] {0, 1}, 2);
    Task task = Task.of(images, labels, images, labels).withClasses(List.of(1, 0));
    // Softmax gives label 0 a probability of 3/4, then 9/10.
    PlainArray logits = PlainArray.of(new double[] {Math.log(3), 0, Math.log(9), 0}, 2, 2);
    Document svg =
        parse(
            new TaskPicture(task, List.of("heron", SCRIPT)::get, new Outcome(1, logits, labels))
                .toSvg());
    assertThat(svg.getElementsByTagName("script").getLength()).isZero();
    assertThat(svg.getElementsByTagName("image").getLength()).isEqualTo(4);
    assertThat(svg.getDocumentElement().getTextContent())
        .contains("1. " + SCRIPT, "2. heron", "75%", "→1 90%", "1 of 2 queries");
  }

  @Test
  void longCurveKeepsItsSpikeAndDropsWhatIsNotFinite() throws Exception {
    List<Point> points =
        IntStream.range(0, 50_000)
            .mapToObj(i -> new Point(i, i == 777 ? 10 : i == 5 ? Double.NaN : 0, Double.NaN))
            .toList();
    Document svg =
        parse(
            new Chart("Loss", "iteration").add(SCRIPT, "red", Chart.Stroke.SOLID, points).toSvg());
    String line = ((Element) svg.getElementsByTagName("polyline").item(0)).getAttribute("points");
    assertThat(line.split(" ")).hasSizeLessThan(1100);
    assertThat(Stream.of(line.split(" ")).map(point -> point.split(",")[1]).distinct()).hasSize(2);
    assertThat(svg.getDocumentElement().getTextContent()).contains(SCRIPT);
  }

  @Property(tries = 200, seed = "3")
  void axisCoversItsValuesWithAFewMarks(@ForAll float a, @ForAll float b) {
    Axis axis = Axis.linear(Math.min(a, b), Math.max(a, b), 0);
    double slack = 1e-6 * (axis.high() - axis.low());
    assertThat(axis.ticks()).hasSizeBetween(2, 9).isSorted();
    assertThat(List.of((double) a, (double) b))
        .allMatch(x -> x >= axis.low() - slack && x <= axis.high() + slack);
  }

  @Test
  void waveIsRecoveredFromTwoPoints() {
    Task task =
        Task.of(
            PlainArray.of(new double[] {1}, 1, 1),
            PlainArray.of(new double[] {3 * Math.sin(1 - 0.7)}, 1, 1),
            PlainArray.of(new double[] {-4}, 1, 1),
            PlainArray.of(new double[] {3 * Math.sin(-4 - 0.7)}, 1, 1));
    assertThat(FitPicture.waveThrough(task).orElseThrow().applyAsDouble(2.5))
        .isCloseTo(3 * Math.sin(1.8), within(1e-9));
  }
}
