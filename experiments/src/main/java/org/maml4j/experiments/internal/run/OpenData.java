package org.maml4j.experiments.internal.run;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.resolve.DataOptions;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.formats.internal.pictures.Preprocessing;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.datasets.OwnTasks;
import org.maml4j.tasksets.internal.images.OneSplit;

/**
 * Open data, with the run that names the data set which was really opened.
 *
 * @param only the one split that can be used, unless all can
 */
public record OpenData(Tasksets tasksets, RunSpec spec, @Nullable OneSplit only)
    implements AutoCloseable {
  /** Takes data of which all splits can be used. */
  public OpenData(Tasksets tasksets, RunSpec spec) {
    this(tasksets, spec, null);
  }

  /** Opens the data. Glyphs stand in for a missing Omniglot only if no data set was asked for. */
  public static OpenData of(Config config, Progress progress) {
    return of(config, null, progress);
  }

  static OpenData of(Config config, @Nullable OneSplit only, Progress progress) {
    RunSpec spec = RunSpec.of(config);
    try {
      Tasksets.Builder source = spec.data().source().get().progress(progress);
      Tasksets tasksets = (only == null ? source : source.only(only)).open();
      OpenData data = new OpenData(tasksets, spec, only);
      Optional<String> misfit = data.misfit();
      if (misfit.isPresent()) {
        tasksets.close();
        throw new InputException(
            "The data set %s has %s.".formatted(spec.data().spec(), misfit.get()));
      }
      return data;
    } catch (DataNotFoundException e) {
      Config other = DataOptions.standIn(config).orElseThrow(() -> e);
      progress.warn(
          "USING GLYPHS, NOT OMNIGLOT. These are generated characters, and results on them are not"
              + " comparable with Omniglot's.\n"
              + e.getMessage());
      return of(other, only, progress);
    }
  }

  /** Says what the data has that its spec denies. */
  private Optional<String> misfit() {
    DataSpec declared = spec.data().spec();
    boolean classes = declared.has(Trait.CLASSES) || declared.has(Trait.IMAGES);
    Preprocessing pixels = spec.data().pixels();
    if (!(tasksets.data() instanceof OwnTasks own)) {
      return Optional.of("images, but its spec does not say so. Add .images(channels, size)")
          .filter(text -> tasksets.inputShape().dimension() == 3 && pixels == null);
    } else if (own.hasLabels() != classes) {
      return Optional.of(
          classes
              ? "real targets, but its spec says that it has classes. Give int64 labels, or leave"
                  + " out Trait.CLASSES and .images"
              : "labels, but its spec does not say so. Add Trait.CLASSES");
    }
    return Optional.ofNullable(pixels)
        .map(Preprocessing::shape)
        .filter(shape -> !shape.equals(tasksets.inputShape()))
        .map(
            shape ->
                "its own examples of the shape %s, but the run asks for images of %s. Change --image-size or --channels"
                    .formatted(tasksets.inputShape(), shape));
  }

  /** Returns the tasks that a trainer is built on: those of training, unless it only tests. */
  public SplitTasks tasks() {
    return new SplitTasks(tasksets, only == null ? Split.TRAIN : only.split());
  }

  /** Returns the data set's name, as {@code --dataset} takes it. */
  public String name() {
    return spec.data().spec().name();
  }

  @Override
  public void close() {
    tasksets.close();
  }
}
