package org.maml4j.tasksets;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.maml4j.spec.Hyperparameter;
import org.maml4j.spec.Spec;
import org.maml4j.spec.Trait;

/**
 * The declaration of a data set for {@code --dataset}.
 *
 * <pre>{@code
 * DataSpec.of("birds", run -> Tasksets.folder(run.dataDir().orElse(Path.of("birds"))))
 *     .images(3, 84)
 *     .with(Trait.SEEDED_SPLITS);
 * }</pre>
 */
public final class DataSpec extends Spec<DataSpec> {
  private final Function<Request, Tasksets.Builder> opener;

  /** What a data set is opened for. Runs implement it, and later versions add to it. */
  public interface Request extends Hyperparameter.Values {
    /** Returns {@code --data-dir}, if it was given. */
    Optional<Path> dataDir();
  }

  private BiFunction<DataSpec, Hyperparameter.Values, DataSpec> refinement = (spec, run) -> spec;

  private DataSpec(String name, Function<Request, Tasksets.Builder> opener) {
    super(name);
    this.opener = opener;
  }

  /** Declares a data set by where its examples come from. The run says what a task is. */
  public static DataSpec of(String name, Function<Request, Tasksets.Builder> opener) {
    return new DataSpec(name, opener);
  }

  /** Says that it is classes of images, with these channels and this size by default. */
  public DataSpec images(int channels, int size) {
    return with(Trait.IMAGES, Trait.CLASSES)
        .prefer("channels", channels)
        .prefer("image-size", size);
  }

  /** Lets its own options add traits and defaults, as where one says whether it has classes. */
  public DataSpec refinedBy(BiFunction<DataSpec, Hyperparameter.Values, DataSpec> refinement) {
    DataSpec copy = named(name());
    copy.refinement = refinement;
    return copy;
  }

  /** Returns the declaration that holds under some values of its own options. */
  public DataSpec under(Hyperparameter.Values options) {
    return refinement.apply(this, options);
  }

  /** Starts on the data. */
  public Tasksets.Builder create(Request run) {
    return opener.apply(run);
  }
}
