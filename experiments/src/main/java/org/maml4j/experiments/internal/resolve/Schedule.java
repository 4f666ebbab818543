package org.maml4j.experiments.internal.resolve;

import java.util.List;
import java.util.Optional;
import org.maml4j.experiments.internal.options.Group;
import org.maml4j.experiments.internal.options.Kind;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Role;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.spec.Trait;

/** How the outer rate changes over a run: a linear warm-up, then a decay. */
public record Schedule(
    String form,
    double peak,
    double floor,
    int warmup,
    int horizon,
    Optional<Integer> dropEvery,
    double decay) {
  private static final Option<String> SCHEDULE =
      Option.of(
              "schedule",
              Kind.oneOf(
                  List.of("constant", "cosine", "linear", "step", "inverse-sqrt", "exponential")),
              "How the outer rate falls after the warm-up: constant, cosine, linear, step,"
                  + " inverse-sqrt or exponential.")
          .orElse("constant")
          .neutral("constant")
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<Integer> WARMUP =
      Option.of("warmup-steps", Kind.count(0), "Iterations over which the outer rate first rises.")
          .orElse(
              "100 for inverse-sqrt and exponential, else 0",
              s -> is(s, "inverse-sqrt", "exponential") ? 100 : 0)
          .neutral(0)
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<Integer> DECAY_EVERY =
      Option.of("decay-every", Kind.count(1), "Iterations between two drops of the rate.")
          .defaultText("a third of the way to the horizon")
          .needs("--schedule step", s -> is(s, "step"))
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<Double> DECAY =
      Option.of(
              "lr-decay",
              Kind.positive().where("a number above 0, and at most 1", x -> x <= 1),
              "The factor on the rate at each drop or, if exponential, at the horizon.")
          .orElse("0.1 for step, 0.01 for exponential", s -> is(s, "step") ? 0.1 : 0.01)
          .needs("--schedule step or exponential", s -> is(s, "step", "exponential"))
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  private static final Option<Double> MIN_LR =
      Option.of("min-lr", Kind.nonNegative(), "The rate at the horizon.")
          .orElse(0.0)
          .needs("--schedule cosine or linear", s -> is(s, "cosine", "linear"))
          .in(Group.OUTER_LOOP, Role.SIGNATURE);
  static final Option<Integer> HORIZON =
      Option.of("schedule-horizon", Kind.count(0), "The iteration at which the rate stops falling.")
          .orElse(Periods.ITERATIONS)
          .needs(
              "--schedule cosine, linear, exponential, or step without --decay-every; or "
                  + InnerOptions.ALGORITHM.oneOf(spec -> spec.has(Trait.HORIZON)),
              s ->
                  (!is(s, "constant", "inverse-sqrt") && s.find(DECAY_EVERY).isEmpty())
                      || InnerOptions.ALGORITHM.has(s, Trait.HORIZON))
          .in(Group.OUTER_LOOP, Role.SIGNATURE);

  static final List<Option<?>> OPTIONS =
      List.of(SCHEDULE, WARMUP, DECAY_EVERY, DECAY, MIN_LR, HORIZON);

  static Schedule of(Settings s, double peak) {
    return new Schedule(
        s.get(SCHEDULE),
        peak,
        s.find(MIN_LR).orElse(0.0),
        s.get(WARMUP),
        s.find(HORIZON).orElse(0),
        s.find(DECAY_EVERY),
        s.find(DECAY).orElse(1.0));
  }

  private static boolean is(Settings settings, String... names) {
    return List.of(names).contains(settings.get(SCHEDULE));
  }

  /** Returns the rate after this many steps. StrictMath makes it the same on every platform. */
  public double rate(long iteration) {
    if (iteration < warmup) {
      return peak * (double) (iteration + 1) / warmup;
    }
    long since = iteration - warmup;
    long range = Math.max(1, horizon - warmup);
    double progress = Math.min(1, (double) since / range);

    return switch (form) {
      case "cosine" -> floor + (peak - floor) * (1 + StrictMath.cos(Math.PI * progress)) / 2;
      case "linear" -> floor + (peak - floor) * (1 - progress);
      case "step" -> {
        long drops =
            dropEvery.map(every -> since / every).orElse(Math.min(2, since / ((range + 2) / 3)));
        yield peak * StrictMath.pow(decay, (double) drops);
      }
      case "inverse-sqrt" -> peak * Math.sqrt(Math.max(1, warmup) / (iteration + 1.0));
      case "exponential" -> peak * StrictMath.pow(decay, progress);
      default -> peak;
    };
  }
}
