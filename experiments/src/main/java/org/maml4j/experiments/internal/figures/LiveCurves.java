package org.maml4j.experiments.internal.figures;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.Score;
import org.maml4j.experiments.internal.run.Warnings;
import org.maml4j.formats.internal.files.Json;

/** Redraws the learning curves of every run that it hears of, as they train. */
public final class LiveCurves extends Warnings {
  /** A replayed history comes faster than Jupyter passes figures on. */
  private static final long PAUSE_NANOS = 500_000_000;

  private final Consumer<String> canvas;
  private final Map<String, List<JsonNode>> histories = new LinkedHashMap<>();
  private final Set<String> warned = new HashSet<>();
  private List<JsonNode> history = new ArrayList<>();
  private long lastIteration;
  private long drawnAt = System.nanoTime() - PAUSE_NANOS;

  /** Hands each new picture to the canvas. */
  public LiveCurves(Consumer<String> canvas) {
    this.canvas = canvas;
  }

  @Override
  public void warn(String message) {
    if (warned.add(message)) {
      super.warn(message);
    }
  }

  @Override
  public void started(Path dir, Config config) {
    Map<String, Object> options = config.toMap();
    lastIteration = Long.parseLong(String.valueOf(options.get("iterations")));
    history = new ArrayList<>();
    histories.put(dir.getFileName() + " " + options.get("algorithm"), history);
  }

  @Override
  public void resumed(long iteration) {
    draw();
  }

  @Override
  public void logged(long iteration, Score score, double stepMillis) {
    add(iteration, "train", score);
  }

  @Override
  public void validated(long iteration, Score score, boolean best) {
    add(iteration, "validation", score);
  }

  private void add(long iteration, String part, Score score) {
    ObjectNode line = Json.object().put("iteration", iteration);
    line.set(part, Json.tree(score.figures()));
    history.add(line);
    if (iteration >= lastIteration || System.nanoTime() - drawnAt >= PAUSE_NANOS) {
      draw();
    }
  }

  private void draw() {
    Curves curves = new Curves();
    int index = 0;
    for (Map.Entry<String, List<JsonNode>> run : histories.entrySet()) {
      curves.addHistory(run.getKey(), Svg.colour(index++), run.getValue());
    }
    List<Chart> charts = curves.scoresByIteration();
    if (!charts.isEmpty()) {
      canvas.accept(Chart.sideBySide(charts));
      drawnAt = System.nanoTime();
    }
  }
}
