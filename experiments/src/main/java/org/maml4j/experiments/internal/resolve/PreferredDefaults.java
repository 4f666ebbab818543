package org.maml4j.experiments.internal.resolve;

import java.util.List;
import java.util.Optional;
import org.maml4j.InputException;
import org.maml4j.experiments.internal.options.Option;
import org.maml4j.experiments.internal.options.Settings;
import org.maml4j.spec.ConditionalDefault;
import org.maml4j.spec.Spec;
import org.maml4j.spec.Trait;
import org.maml4j.spec.When;

/** Decides in which runs a spec's preferred values replace the options' own defaults. */
final class PreferredDefaults {
  /** What {@link Trait#LARGE} promises. */
  private static final int CLASSES = 60;

  private static final int IMAGES_OF_A_CLASS = 20;

  private PreferredDefaults() {}

  /** Returns the defaults of a spec that this option picked. */
  static Option.Defaults of(Spec<?> spec, Option<?> choice) {
    spec.defaults()
        .forEach(
            (name, preferred) -> {
              for (Option<?> before : List.of(choice, lastAsked(preferred.when()))) {
                if (Options.all().indexOf(Options.named(name)) <= Options.all().indexOf(before)) {
                  throw new InputException(
                      "The plugin %s cannot change the default of --%s, which is settled before --%s. Give that option to the run."
                          .formatted(spec, name, before.name()));
                }
              }
            });
    return (name, earlier) ->
        Optional.ofNullable(spec.defaults().get(name))
            .filter(preferred -> holds(preferred, earlier))
            .map(ConditionalDefault::value);
  }

  private static Option<?> lastAsked(When when) {
    return switch (when) {
      case ALWAYS -> OwnOptions.JARS;
      case ON_IMAGES -> DataOptions.DATASET.option();
      case USUAL_RATES -> ModelOptions.MODEL.option();
      case MORE_WAYS, MORE_QUERIES -> TaskOptions.QUERIES;
      case WITH_SGD -> OuterOptions.OPTIMIZER;
    };
  }

  private static boolean holds(ConditionalDefault preferred, Settings s) {
    int count = preferred.value() instanceof Number number ? number.intValue() : 0;
    return switch (preferred.when()) {
      case ALWAYS -> true;
      case ON_IMAGES -> DataOptions.hasImages(s);
      case USUAL_RATES -> DataOptions.hasImages(s) && !ModelOptions.MODEL.has(s, Trait.OWN_RATES);
      case MORE_WAYS ->
          DataOptions.DATASET.has(s, Trait.LARGE)
              && TaskOptions.isUsual(s)
              && TaskOptions.range(s, TaskOptions.WAYS).most() < count
              && count <= CLASSES;
      case MORE_QUERIES ->
          DataOptions.DATASET.has(s, Trait.LARGE)
              && TaskOptions.isUsual(s)
              && s.get(TaskOptions.QUERIES) < count
              && TaskOptions.range(s, TaskOptions.SHOTS).most() + count <= IMAGES_OF_A_CLASS;
      case WITH_SGD -> OuterOptions.isSgd(s);
    };
  }
}
