package org.maml4j.experiments.internal.figures;

import java.util.ArrayList;
import java.util.List;
import org.maml4j.experiments.internal.analysis.Columns;
import org.maml4j.experiments.internal.analysis.StoredRun;

/** A run, with the words and the colour that tell it from the others in a figure. */
record Labelled(StoredRun run, String label, String colour) {
  static List<Labelled> all(List<StoredRun> runs) {
    List<String> columns = Columns.of(runs);
    List<Labelled> all = new ArrayList<>();
    for (StoredRun run : runs) {
      String label = (run.name() + " " + Columns.label(run.setting(), columns)).strip();
      all.add(new Labelled(run, label, Svg.colour(all.size())));
    }
    return all;
  }
}
