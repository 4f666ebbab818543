package org.maml4j.experiments.internal.run;

import org.maml4j.InputException;
import org.maml4j.experiments.Config;
import org.maml4j.experiments.internal.resolve.DataOptions;
import org.maml4j.experiments.internal.resolve.RunSpec;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.Progress;
import org.maml4j.tasksets.Tasksets;

/** Open data, with the run that names the data set which was really opened. */
public record OpenData(Tasksets tasksets, RunSpec spec) implements AutoCloseable {
  /** Opens the data. Glyphs stand in for a missing Omniglot only if no data set was asked for. */
  public static OpenData of(Config config, Progress progress) {
    RunSpec spec = RunSpec.of(config);
    try {
      Tasksets tasksets = spec.data().source().get().progress(progress).open();
      if (tasksets.inputShape().dimension() == 3 && !spec.data().spec().has(Trait.IMAGES)) {
        tasksets.close();
        throw new InputException(
            "The data set %s has images, but its spec does not say so. Add .images(channels, size)."
                .formatted(spec.data().spec()));
      }
      return new OpenData(tasksets, spec);
    } catch (DataNotFoundException e) {
      Config other = DataOptions.standIn(config).orElseThrow(() -> e);
      progress.warn(
          "USING GLYPHS, NOT OMNIGLOT. These are generated characters, and results on them are not"
              + " comparable with Omniglot's.\n"
              + e.getMessage());
      return of(other, progress);
    }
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
