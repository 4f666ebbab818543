package org.maml4j.tasksets;

import ai.djl.ndarray.types.Shape;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;

/**
 * A data set as three sets of few-shot tasks that share no class.
 *
 * <pre>{@code
 * try (Tasksets tasks = Tasksets.omniglot().ways(5).shots(1).open()) {
 *   List<Task> first = tasks.train().batch(0, 32);
 *   Task unseen = tasks.test().task(0);
 * }
 * }</pre>
 */
public final class Tasksets implements AutoCloseable {
  private final DataSet.Description description;
  private final Sampling sampling;
  private volatile @Nullable DataSet data;

  private Tasksets(DataSet data, Sampling sampling) {
    this.description = data.description();
    this.sampling = sampling;
    this.data = data;
  }

  /**
   * Starts on Omniglot (Lake, Salakhutdinov and Tenenbaum, 2015), which is downloaded if absent.
   *
   * @param dataDir the folder that holds {@code omniglot/} or torchvision's {@code omniglot-py/},
   *     or one of those itself
   */
  public static Builder omniglot(Path dataDir) {
    return new Builder(new Omniglot(dataDir, Omniglot.PUBLISHED));
  }

  /** Starts on Omniglot in {@code $MAML_DATA_DIR}, or else in the user's cache folder. */
  public static Builder omniglot() {
    return omniglot(Environment.current().dataDir());
  }

  /** Starts on generated pen-stroke characters: as many as Omniglot has, with no download. */
  public static Builder glyphs() {
    return new Builder(Glyphs::open);
  }

  /** Starts on the sine-wave regression of Finn et al. (2017). */
  public static Builder sinusoid() {
    return new Builder(Sinusoid::open);
  }

  /** Returns the tasks to meta-train on. */
  public Taskset train() {
    return split(Split.TRAIN);
  }

  /** Returns the tasks to choose settings by. They do not depend on the seed. */
  public Taskset validation() {
    return split(Split.VALIDATION);
  }

  /** Returns the tasks to report on. They do not depend on the seed. */
  public Taskset test() {
    return split(Split.TEST);
  }

  /**
   * Returns the tasks of a split.
   *
   * @throws InputException if the split has fewer classes than a task has ways
   */
  public Taskset split(Split split) {
    DataSet open = data;
    if (open == null) {
      throw new IllegalStateException("These " + name() + " tasksets are closed.");
    }
    return new SeededTaskset(open.sampler(split), split, sampling);
  }

  /** Returns the data set's name, such as {@code omniglot}. */
  public String name() {
    return description.name();
  }

  /** Returns a hexadecimal hash of the decoded data and class names, however they were packed. */
  public String fingerprint() {
    return description.fingerprint();
  }

  /** Returns the shape of one example: {@code [channel, height, width]} or {@code [feature]}. */
  public Shape inputShape() {
    return description.inputShape();
  }

  /** Returns how many outputs a network needs: the ways, or 1 for the sinusoid. */
  public int outputs() {
    return description.outputs();
  }

  /** Returns the names of all classes of all splits, by index; none for regression. */
  public List<String> classNames() {
    return description.classNames();
  }

  /** Lets go of the data. Its memory is freed once no {@link Taskset} of it is in use either. */
  @Override
  public void close() {
    data = null;
  }

  /** Says what a task looks like and where the data comes from. */
  public static final class Builder {
    private static final int MAX_EXAMPLES = 1_000_000;
    private static final int MAX_IMAGE_SIZE = 512;

    private final DataSet.Opener opener;
    private int ways = 5;
    private int shots = 5;
    private @Nullable Integer queries;
    private @Nullable Integer testShots;
    private @Nullable Integer testQueries;
    private long seed = 42;
    private long splitSeed;
    private long numTasks;
    private @Nullable Integer imageSize;
    private @Nullable Integer channels;
    private boolean offline = Environment.current().offline();
    private @Nullable URI mirror;
    private Path cacheDir = Environment.current().cacheDir();
    private Progress progress = Progress.SILENT;

    Builder(DataSet.Opener opener) {
      this.opener = opener;
    }

    /** Sets the classes in a task: 5 by default, and at least 2. Regression ignores it. */
    public Builder ways(int ways) {
      this.ways = ways;
      return this;
    }

    /** Sets the support examples of each class: 5 by default. */
    public Builder shots(int shots) {
      this.shots = upTo(MAX_EXAMPLES, "--shots", shots);
      return this;
    }

    /** Sets the query examples of each class: as many as the shots by default. */
    public Builder queries(int queries) {
      this.queries = upTo(MAX_EXAMPLES, "--queries", queries);
      return this;
    }

    /** Sets the shots of validation and test tasks: as in training by default. */
    public Builder testShots(int testShots) {
      this.testShots = upTo(MAX_EXAMPLES, "--test-shots", testShots);
      return this;
    }

    /** Sets the queries of validation and test tasks: as in training by default. */
    public Builder testQueries(int testQueries) {
      this.testQueries = upTo(MAX_EXAMPLES, "--test-queries", testQueries);
      return this;
    }

    /** Sets the seed of the training tasks: 42 by default. */
    public Builder seed(long seed) {
      this.seed = seed;
      return this;
    }

    /** Sets the seed that deals the classes into splits: 0 by default. */
    public Builder splitSeed(long splitSeed) {
      this.splitSeed = splitSeed;
      return this;
    }

    /** Draws training tasks from a fixed pool of this many. With 0, the default, each is fresh. */
    public Builder numTasks(long numTasks) {
      if (numTasks < 0) {
        throw new InputException(
            "--num-tasks is " + numTasks + ". Give the size of the pool, or 0 for fresh tasks.");
      }
      this.numTasks = numTasks;
      return this;
    }

    /** Sets the height and width of images, in pixels: the data set's own by default. */
    public Builder imageSize(int imageSize) {
      this.imageSize = upTo(MAX_IMAGE_SIZE, "--image-size", imageSize);
      return this;
    }

    /** Sets the channels of images, 1 or 3: the data set's own by default. */
    public Builder channels(int channels) {
      if (channels != 1 && channels != 3) {
        throw new InputException("--channels is " + channels + ". Use 1 for grey or 3 for colour.");
      }
      this.channels = channels;
      return this;
    }

    /** Forbids or allows opening a connection: as {@code $MAML_OFFLINE} says by default. */
    public Builder offline(boolean offline) {
      this.offline = offline;
      return this;
    }

    /** Downloads from this HTTP or HTTPS folder, which holds the files under their usual names. */
    public Builder mirror(URI mirror) {
      if (!Download.canFetch(mirror)) {
        throw new InputException(
            "--mirror "
                + mirror
                + " is not an http:// or https:// address. For files on disk, use --data-dir.");
      }
      this.mirror = mirror;
      return this;
    }

    /** Sets where decoded images are kept: {@code $MAML_CACHE_DIR} or the user's cache folder. */
    public Builder cacheDir(Path cacheDir) {
      this.cacheDir = cacheDir;
      return this;
    }

    /** Sets who hears of downloading, decoding and warnings: nobody by default. */
    public Builder progress(Progress progress) {
      this.progress = progress;
      return this;
    }

    /**
     * Finds, and if need be downloads and decodes, the data.
     *
     * @throws DataNotFoundException if the data is absent and cannot be downloaded
     * @throws InputException if the data is damaged, or a class has too few images for a task
     */
    public Tasksets open() {
      Sampling.Examples training =
          new Sampling.Examples(shots, Objects.requireNonNullElse(queries, shots));
      Sampling.Examples testing =
          new Sampling.Examples(
              Objects.requireNonNullElse(testShots, training.shots()),
              Objects.requireNonNullElse(testQueries, training.queries()));
      Sampling sampling = new Sampling(ways, training, testing, seed, splitSeed, numTasks);
      Loading loading = new Loading(imageSize, channels, offline, mirror, cacheDir, progress);
      return new Tasksets(opener.open(loading, sampling), sampling);
    }

    private static int upTo(int most, String option, int value) {
      if (value < 1 || value > most) {
        throw new InputException(
            option + " is " + value + ", but must be at least 1 and at most " + most + ".");
      }
      return value;
    }
  }
}
