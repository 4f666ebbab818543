package org.maml4j.experiments.internal.figures;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.maml4j.Task;
import org.maml4j.rl.Environment;
import org.maml4j.rl.Navigation;
import org.maml4j.rl.Rollouts;
import org.maml4j.rl.internal.EpisodePlayer;
import org.maml4j.rl.internal.RewardTasks;

/**
 * A policy on one task, before and after adapting: navigation's paths, or else rewards over time.
 */
final class RolloutPicture {
  private static final int MOST_PATHS = 8;

  private RolloutPicture() {}

  /** Takes the rollouts after 0, 1, … inner steps. */
  static String toSvg(Environment environment, Task task, List<Rollouts> stages) {
    int steps = stages.size() - 1;
    String after = "after " + steps + (steps == 1 ? " step" : " steps");
    if (environment instanceof Navigation) {
      double[] goal = Navigation.goal(EpisodePlayer.generator(RewardTasks.key(task)));
      return Chart.sideBySide(
          List.of(
              paths("before adapting", stages.get(0), goal, 0),
              paths(after, stages.get(steps), goal, 1)));
    }
    return new Chart("Mean reward so far", "step")
        .add("before adapting", Svg.colour(0), Chart.Stroke.SOLID, earned(stages.get(0)))
        .add(after, Svg.colour(1), Chart.Stroke.SOLID, earned(stages.get(steps)))
        .toSvg();
  }

  private static Chart paths(String when, Rollouts rollouts, double[] goal, int colour) {
    Chart chart =
        new Chart("Paths " + when + ", and the goal", "x")
            .continuous()
            .withoutLegend()
            .covering(-1, 1);
    double[] places = rollouts.observations().toDoubles();
    int first = 0;
    for (int length : Arrays.stream(rollouts.lengths()).limit(MOST_PATHS).toArray()) {
      List<Chart.Point> path =
          IntStream.range(first, first + length)
              .mapToObj(t -> new Chart.Point(places[2 * t], places[2 * t + 1], Double.NaN))
              .toList();
      chart.add("a path", Svg.colour(colour), Chart.Stroke.THIN, path);
      first += length;
    }
    return chart.add(
        "the goal",
        Svg.INK,
        Chart.Stroke.DOTS,
        List.of(new Chart.Point(goal[0], goal[1], Double.NaN)));
  }

  private static List<Chart.Point> earned(Rollouts rollouts) {
    int[] lengths = rollouts.lengths();
    double[] rewards = rollouts.rewards();
    double[] sums = new double[Arrays.stream(lengths).max().orElse(0) + 1];
    int row = 0;
    for (int length : lengths) {
      for (int t = 1; t <= length; t++) {
        sums[t] += rewards[row++] / lengths.length;
      }
    }
    for (int t = 1; t < sums.length; t++) {
      sums[t] += sums[t - 1];
    }
    return IntStream.range(0, sums.length)
        .mapToObj(t -> new Chart.Point(t, sums[t], Double.NaN))
        .toList();
  }
}
