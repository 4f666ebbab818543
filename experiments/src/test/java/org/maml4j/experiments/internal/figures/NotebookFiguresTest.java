package org.maml4j.experiments.internal.figures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.maml4j.experiments.internal.figures.FiguresTest.parse;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.maml4j.PlainArray;
import org.maml4j.Task;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Experiments;
import org.maml4j.experiments.Listener;
import org.w3c.dom.Document;

/** What needs no kernel. CI runs the notebooks in a real one. */
class NotebookFiguresTest {
  private static String text(String svg) throws Exception {
    return parse(svg).getDocumentElement().getTextContent();
  }

  @Test
  void handMadeTaskShowsEveryImageOfUnequalClasses() throws Exception {
    PlainArray images = PlainArray.of(new float[4], 4, 1, 1, 1);
    PlainArray labels = PlainArray.of(new long[] {0, 0, 0, 1}, 4);
    Document svg = parse(Figures.task(Task.of(images, labels, images, labels)));
    assertThat(svg.getElementsByTagName("image").getLength()).isEqualTo(8);
    assertThat(svg.getDocumentElement().getTextContent()).doesNotContain("Part of", "right");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void pointsThatShowNoSinusoidGetNoWave(int count) throws Exception {
    PlainArray x = PlainArray.of(Arrays.copyOf(new double[] {2, 3, 4, 5}, count), count, 1);
    PlainArray squares = PlainArray.of(Arrays.copyOf(new double[] {4, 9, 16, 25}, count), count);
    assertThat(text(Figures.task(Task.of(x, squares, x, squares))))
        .contains("support points: 9 at 3", "queries: 4 at 2")
        .doesNotContain("wave");
  }

  @Test
  void fitThatBlewUpSaysSo() throws Exception {
    PlainArray x = PlainArray.of(new double[] {1, 2}, 2, 1);
    FitPicture picture = new FitPicture("Fit", Task.of(x, x, x, x));
    PlainArray nan =
        PlainArray.of(
            DoubleStream.of(picture.inputs().toDoubles()).map(v -> Double.NaN).toArray(),
            picture.inputs().shape().getShape());
    assertThat(text(picture.fits(picture.inputs(), nan, 1).toSvg())).contains("not finite");
  }

  @Test
  void taskOfSeveralVariablesIsListedByItsNumbers() throws Exception {
    PlainArray x = PlainArray.of(new double[] {1, 2, 3, 4}, 2, 2);
    PlainArray y = PlainArray.of(new double[] {7, 8}, 2, 1);
    assertThat(text(Figures.task(Task.of(x, y, x, y)))).contains("3.000, 4.000", "8.000");
  }

  @Test
  void liveFigureEndsAsTheStoredHistoryDoesAlsoAfterResuming(@TempDir Path runs) throws Exception {
    Config config =
        Config.of(Map.of("dataset", "sinusoid", "width", 4, "meta-batch-size", 2, "runs-dir", runs))
            .with(Config.of(Map.of("log-every", 1, "valid-every", 2, "valid-tasks", 4)))
            .with("test-tasks", 0);
    List<String> drawn = new ArrayList<>();
    Listener live = new LiveCurves(drawn::add);
    Experiments.train(config.with("iterations", 2), live);
    Path run = Experiments.train(config.with("iterations", 4), live).dir();
    String last = drawn.get(drawn.size() - 1);
    assertThat(text(last)).containsPattern("maml, validation: [0-9.]+ at 2.*at 4");
    assertThat(last.replace(" maml,", ",")).isEqualTo(Figures.curves(List.of(run)));
  }

  @Test
  void outsideANotebookAFigureIsOneFileThatIsRewritten() throws Exception {
    PrintStream out = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true));
    try {
      List.of("first", "second").forEach(new Canvas());
    } finally {
      System.setOut(out);
    }
    Path file = Path.of(printed.toString().strip().replace("Figure: ", ""));
    assertThat(file).hasExtension("svg").hasContent("second");
    Files.delete(file);
  }
}
