package org.maml4j.cli;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Score;

/** Puts a probe's events into words, with one line an epoch. */
final class ProbeNarrator extends Narrator {
  private final Display display;
  private long stepsInEpoch = 1;
  private long epochs;
  private double loss = Double.NaN;
  private double best;

  ProbeNarrator(Display display, Signals signals, UnaryOperator<String> advice) {
    super(display, signals, advice);
    this.display = display;
  }

  @Override
  public void started(Path dir, Config config) {
    Map<String, Object> options = config.toMap();
    stepsInEpoch = Long.parseLong(String.valueOf(options.get("valid-every")));
    epochs = Long.parseLong(String.valueOf(options.get("iterations"))) / stepsInEpoch;
    super.started(dir, config);
  }

  @Override
  void introduce() {
    say("Data   {data-dir}, {valid-tasks} examples to judge each epoch on");
    say("Model  {model}, {precision}");
    say(
        "Train  {optimizer}, rate {meta-lr}, {schedule} schedule, batch {meta-batch-size}, steps"
            + " an epoch {valid-every}");
  }

  @Override
  public void logged(long iteration, Score score, double stepMillis) {
    loss = score.loss();
  }

  @Override
  public void validated(long iteration, Score score, boolean improved) {
    best = improved ? score.accuracy() : best;
    display.line(
        String.format(
            Locale.ROOT,
            "Epoch %" + String.valueOf(epochs).length() + "d/%d  %s, best so far %.2f %%%s",
            iteration / stepsInEpoch,
            epochs,
            describe(score),
            100 * best,
            Double.isNaN(loss) ? "" : String.format(Locale.ROOT, ", training loss %.4f", loss)));
  }

  static String describe(Score score) {
    return String.format(
        Locale.ROOT, "top-1 %.2f %%, top-5 %.2f %%", 100 * score.accuracy(), 100 * top5(score));
  }

  /** With five classes or fewer, every label is among the first five. */
  static double top5(Score score) {
    return score.figures().getOrDefault("top5", 1.0);
  }
}
