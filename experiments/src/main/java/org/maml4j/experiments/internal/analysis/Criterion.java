package org.maml4j.experiments.internal.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import org.maml4j.experiments.internal.scores.Means;

/** The figure that a run is judged by. */
public enum Criterion {
  ACCURACY("accuracy", "ci95"),
  LOSS("loss", "loss_ci95"),
  RETURN("return", "return_ci95");

  private final String key;
  private final String intervalKey;

  Criterion(String key, String intervalKey) {
    this.key = key;
    this.intervalKey = intervalKey;
  }

  String key() {
    return key;
  }

  /** Reads the figure from a stored score, which may be missing. */
  public Estimate in(JsonNode score) {
    return new Estimate(Means.number(score.path(key)), Means.number(score.path(intervalKey)));
  }

  /** Returns a number that sorts better figures first, and missing ones last. */
  double cost(Estimate figure) {
    return this == LOSS ? figure.mean() : -figure.mean();
  }

  /** Returns a figure in words. */
  public String format(Estimate figure) {
    if (!figure.exists()) {
      return "-";
    }
    return this == ACCURACY ? digits(figure, "") + " %" : key + " " + digits(figure, "");
  }

  String formatDifference(Estimate difference) {
    return digits(difference, "+") + (this == ACCURACY ? " points of accuracy" : " in " + key);
  }

  String digits(Estimate figure, String sign) {
    double scale = this == ACCURACY ? 100 : 1;
    String form =
        this == ACCURACY
            ? ".2f"
            : this == RETURN ? ".3f" : Math.abs(figure.mean()) < 1e5 ? ".4f" : ".2e";
    String mean = String.format(Locale.ROOT, "%" + sign + form, scale * figure.mean());
    return Double.isFinite(figure.ci95())
        ? mean + String.format(Locale.ROOT, " +- %" + form, scale * figure.ci95())
        : mean;
  }
}
