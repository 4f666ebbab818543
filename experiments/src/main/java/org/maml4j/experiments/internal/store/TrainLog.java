package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.maml4j.formats.internal.files.Json;

/** A run's {@code train.log}, as the witness for a config or a status that has no checksum. */
record TrainLog(String text) {
  static final String STARTED = "Started with ";
  private static final Pattern START = Pattern.compile(STARTED + "(.*)");
  private static final Pattern END =
      Pattern.compile(
          "Finished\\. .*?(?:: test (?:accuracy (\\d+\\.\\d+) .*)?loss"
              + " (-?\\d+\\.\\d{4})(?!\\S).*)?$",
          Pattern.MULTILINE);

  static TrainLog of(Path run) {
    return new TrainLog(Disk.text(run.resolve(RunFolder.LOG)));
  }

  /** Returns the options of every start. */
  List<JsonNode> starts() {
    return START
        .matcher(text)
        .results()
        .map(start -> Json.parseOrMissing(start.group(1)))
        .filter(JsonNode::isObject)
        .toList();
  }

  /** Tells whether the run last finished with another test score. */
  boolean contradicts(JsonNode test) {
    List<MatchResult> ends = END.matcher(text).results().toList();
    return test.isObject()
        && !ends.isEmpty()
        && ends.get(ends.size() - 1).group(2) != null
        && !reports(ends.get(ends.size() - 1), test);
  }

  /** The log rounds the loss to four decimals, and the accuracy in percent to two. */
  private static boolean reports(MatchResult end, JsonNode test) {
    double accuracy = end.group(1) == null ? 0 : Double.parseDouble(end.group(1)) / 100;
    return Math.abs(accuracy - test.path("accuracy").asDouble()) < 1e-4
        && Math.abs(Double.parseDouble(end.group(2)) - test.path("loss").asDouble()) < 1e-4;
  }
}
