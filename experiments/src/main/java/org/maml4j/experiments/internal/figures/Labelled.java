package org.maml4j.experiments.internal.figures;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.experiments.internal.analysis.Columns;
import org.maml4j.experiments.internal.analysis.SeedGroup;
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

  /** Labels runs, such that those which differ only in the seed share a label and a colour. */
  static Map<Labelled, List<StoredRun>> bySeeds(List<StoredRun> runs) {
    List<String> columns = new ArrayList<>(Columns.of(runs));
    Map<Labelled, List<StoredRun>> groups = new LinkedHashMap<>();
    for (SeedGroup group : SeedGroup.of(runs)) {
      // An unfinished seed would cut the others' curve short, and a copy would narrow its band.
      boolean whole =
          group.runs().stream().allMatch(run -> run.state().equals("finished"))
              && group.runs().stream().map(run -> run.options().get("seed")).distinct().count()
                  == group.runs().size();
      for (List<StoredRun> part :
          whole ? List.of(group.runs()) : group.runs().stream().map(List::of).toList()) {
        StoredRun run = part.get(0);
        List<String> shown =
            columns.stream().filter(name -> part.size() == 1 || !name.equals("seed")).toList();
        String label =
            (part.size() == 1 ? run.name() : part.size() + " seeds")
                + " "
                + Columns.label(run.setting(), shown);
        groups.put(new Labelled(run, label.strip(), Svg.colour(groups.size())), part);
      }
    }
    return groups;
  }
}
