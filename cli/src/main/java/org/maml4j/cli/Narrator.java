package org.maml4j.cli;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Listener;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.internal.catalog.Catalog;
import org.maml4j.spec.MethodSpec;
import org.maml4j.spec.Trait;

/** Puts a run's events into words. */
class Narrator implements Listener {
  private final Display display;
  private final Signals signals;
  private final UnaryOperator<String> advice;
  private Map<String, Object> options = Map.of();

  Narrator(Display display, Signals signals, UnaryOperator<String> advice) {
    this.advice = advice;
    this.signals = signals;
    this.display = display;
  }

  @Override
  public void update(String activity, long done, long total) {
    display.progress(activity, done, total);
  }

  @Override
  public void warn(String message) {
    display.line("Warning: " + advice.apply(message));
  }

  @Override
  public void started(Path dir, Config config) {
    signals.defer();
    options = config.toMap();
    introduce();
    String crew = options.containsKey("workers") ? "workers {workers}" : "on {backend}";
    say(
        "Plan   {kernels} kernels, micro-batch {micro-batch}, intra-op threads {intra-op-threads}, "
            + crew);
    display.line("Run    " + dir);
  }

  /** Says what is trained, on what, and how. */
  void introduce() {

    String norm = options.containsKey("norm") ? ", {norm}" : "";
    say("Data   {dataset}, " + tasks());
    String width = options.containsKey("width") ? ", width {width}" : "";
    String steps =
        options.containsKey("fast-lr") ? ", steps {adaptation-steps}, rate {fast-lr}" : "";
    say("Model  {model}" + width + ", {precision}" + norm);
    say(
        "Inner  {algorithm}, {inner-loop} loop"
            + steps
            + (options.containsKey("set") ? ", {set}" : ""));
    boolean own =
        Catalog.find(MethodSpec.class, String.valueOf(options.get("algorithm")))
            .filter(spec -> spec.has(Trait.OWN_STEP))
            .isPresent();
    say(
        "Outer  "
            + (own ? "its own step" : "{optimizer}, rate {meta-lr}")
            + ", meta-batch {meta-batch-size}, iterations {iterations}");
  }

  private String tasks() {
    String counts =
        options.containsKey("shots")
            ? "{shots}-shot, queries {queries}"
            : "with the shots and queries of {sampler}";
    return (options.containsKey("ways") ? "{ways}-way " : "")
        + counts
        + (options.get("dirichlet-queries") instanceof Double concentration && concentration > 0
            ? " on average (Dirichlet {dirichlet-queries})"
            : "")
        + (options.get("within-parent") instanceof Boolean within && within
            ? ", within one parent class"
            : "");
  }

  @Override
  public void explained(String reason) {
    display.line("Path   " + reason);
  }

  @Override
  public void resumed(long iteration) {
    display.line("Resumed at iteration " + iteration + ".");
  }

  @Override
  public boolean shouldStop() {
    return signals.received();
  }

  /** Prints a line in which each name in braces stands for that option's value. */
  final void say(String template) {
    String line = template;
    for (Map.Entry<String, Object> option : options.entrySet()) {
      line = line.replace("{" + option.getKey() + "}", option.getValue().toString());
    }
    display.line(line);
  }

  @Override
  public void logged(long iteration, Score score, double stepMillis) {
    String speed = String.format(Locale.ROOT, ", %.1f ms a step", stepMillis);
    display.status(position(iteration) + " train       " + score + speed);
  }

  @Override
  public void validated(long iteration, Score score, boolean best) {
    display.line(position(iteration) + " validation  " + score + (best ? ", best so far" : ""));
  }

  private String position(long iteration) {
    String total = String.valueOf(options.get("iterations"));
    String done = String.valueOf(iteration);
    return " ".repeat(total.length() - done.length()) + done + "/" + total + " ";
  }
}
