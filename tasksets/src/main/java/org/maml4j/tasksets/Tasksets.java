package org.maml4j.tasksets;

import ai.djl.ndarray.types.Shape;
import ai.djl.training.dataset.RandomAccessDataset;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.files.Download;
import org.maml4j.formats.internal.pictures.Resize;
import org.maml4j.internal.Offline;
import org.maml4j.internal.Require;
import org.maml4j.tasksets.internal.datasets.AlphabetSplits;
import org.maml4j.tasksets.internal.datasets.ArrayImages;
import org.maml4j.tasksets.internal.datasets.CifarFs;
import org.maml4j.tasksets.internal.datasets.Cub;
import org.maml4j.tasksets.internal.datasets.DjlImages;
import org.maml4j.tasksets.internal.datasets.EnvironmentVariables;
import org.maml4j.tasksets.internal.datasets.Fc100;
import org.maml4j.tasksets.internal.datasets.Glyphs;
import org.maml4j.tasksets.internal.datasets.MetaAlbum;
import org.maml4j.tasksets.internal.datasets.MiniImageNet;
import org.maml4j.tasksets.internal.datasets.Omniglot;
import org.maml4j.tasksets.internal.datasets.OwnFolder;
import org.maml4j.tasksets.internal.datasets.OwnTable;
import org.maml4j.tasksets.internal.datasets.OwnTasks;
import org.maml4j.tasksets.internal.datasets.OwnVectors;
import org.maml4j.tasksets.internal.datasets.Sinusoid;
import org.maml4j.tasksets.internal.datasets.TieredImageNet;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.images.OneSplit;
import org.maml4j.tasksets.internal.images.Treatment;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.FeatureDataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.sampling.Sampling.Examples;
import org.maml4j.tasksets.internal.vectors.Features;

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
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden on methods.
public final class Tasksets implements AutoCloseable {
  private final DataSet.Description description;
  private volatile @Nullable DataSet data;

  private Tasksets(DataSet data) {
    this.description = data.description();
    this.data = data;
  }

  /**
   * Starts on Omniglot (Lake, Salakhutdinov and Tenenbaum, 2015), which is downloaded if absent.
   *
   * @param dataDir {@code omniglot/}, torchvision's {@code omniglot-py/}, or the parent of one
   */
  public static Builder omniglot(Path dataDir) {
    return new Builder(new Omniglot(dataDir, Omniglot.PUBLISHED));
  }

  /** Starts on Omniglot in {@code $MAML_DATA_DIR}, or else in the user's cache folder. */
  public static Builder omniglot() {
    return omniglot(EnvironmentVariables.current().dataDir());
  }

  /** Starts on mini-ImageNet (Vinyals et al., 2016), in any of its usual forms. */
  public static Builder miniImageNet(Path dataDir) {
    return new Builder(new MiniImageNet(dataDir));
  }

  /** Starts on mini-ImageNet in {@code $MAML_DATA_DIR}, or else in the user's cache folder. */
  public static Builder miniImageNet() {
    return miniImageNet(EnvironmentVariables.current().dataDir());
  }

  /** Starts on CIFAR-FS (Bertinetto et al., 2019), given {@code cifar-fs/} or its parent. */
  public static Builder cifarFs(Path dataDir) {
    return new Builder(new CifarFs(dataDir));
  }

  /** Starts on CIFAR-FS in {@code $MAML_DATA_DIR}, or else in the user's cache folder. */
  public static Builder cifarFs() {
    return cifarFs(EnvironmentVariables.current().dataDir());
  }

  /** Starts on FC100 (Oreshkin et al., 2018), given {@code fc100/} or its parent. */
  public static Builder fc100(Path dataDir) {
    return new Builder(new Fc100(dataDir));
  }

  /** Starts on the birds of CUB-200-2011 (Wah et al., 2011), given {@code cub/} or its parent. */
  public static Builder cub(Path dataDir) {
    return new Builder(new Cub(dataDir));
  }

  /** Starts on tiered-ImageNet (Ren et al., 2018), given {@code tiered-imagenet/} or its parent. */
  public static Builder tieredImageNet(Path dataDir) {
    return new Builder(new TieredImageNet(dataDir));
  }

  /** Starts on one data set of Meta-Album (Ullah et al., 2022), given its folder or zip. */
  public static Builder metaAlbum(Path folderOrZip) {
    return new Builder(new MetaAlbum(folderOrZip));
  }

  /** Starts on a CSV, TSV or JSON Lines file, or on a folder with one for each split. */
  public static Builder table(Path fileOrFolder, TableColumns columns) {
    return new Builder(new OwnTable(fileOrFolder, columns));
  }

  /** Starts on embeddings and their labels, in {@code .npy}, {@code .npz} or safetensors files. */
  public static Builder vectors(Path fileOrFolder) {
    return new Builder(new OwnVectors(fileOrFolder));
  }

  /**
   * Starts on a folder or zip with one folder of images for each class. Its own split folders,
   * lists or CSVs are followed; without any, the classes are dealt by the split seed.
   */
  public static Builder folder(Path folderOrZip) {
    return new Builder(new OwnFolder(folderOrZip));
  }

  /**
   * Starts on images in memory, as the data set {@code arrays}.
   *
   * @param imagesByClass for each class's name, {@code [image, channel, height, width]}, the same
   *     with channels last, or {@code [image, height, width]}: bytes, or real numbers from 0 to 1
   */
  public static Builder of(Map<String, PlainArray> imagesByClass) {
    return new Builder(new ArrayImages(Map.copyOf(imagesByClass)));
  }

  /** Starts on a DJL data set of images with whole numbers as labels, which name the classes. */
  public static Builder of(RandomAccessDataset dataset) {
    return of(dataset, List.of());
  }

  /** Starts on a DJL data set of images, with a class's name for each label from 0 up. */
  public static Builder of(RandomAccessDataset dataset, List<String> classNames) {
    return new Builder(new DjlImages(dataset, List.copyOf(classNames)));
  }

  /**
   * Starts on tasks of your own making, for classification or regression.
   *
   * @param content any text that changes whenever the data does, such as its file's. Its hash is
   *     the fingerprint
   */
  public static Builder of(String content, TaskSource source) {
    return new Builder((loading, sampling) -> new OwnTasks(content, source, loading, sampling));
  }

  /**
   * Starts on single examples, in epochs of batches.
   *
   * @hidden serves {@code probe}, and may change
   */
  public static Builder of(Features features, int batchSize) {
    return new Builder((loading, tasks) -> new FeatureDataSet(features, batchSize, tasks.seed()));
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
    return data().tasks(split);
  }

  /**
   * Returns the open data.
   *
   * @hidden serves runs, and may change
   */
  public DataSet data() {
    DataSet open = data;
    if (open == null) {
      throw new IllegalStateException("These " + name() + " tasksets are closed.");
    }
    return open;
  }

  /** Returns the data set's name, such as {@code omniglot}. */
  public String name() {
    return description.name();
  }

  /** Returns a hexadecimal hash of the decoded data, class names and any splits it names. */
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

  /**
   * Returns all that a run records of the data.
   *
   * @hidden serves runs, and may change
   */
  public DataSet.Description description() {
    return description;
  }

  /** Lets go of the data. Its memory is freed once no {@link Taskset} of it is in use either. */
  @Override
  public void close() {
    data = null;
  }

  /** Says what a task looks like and where the data comes from. */
  public static final class Builder {
    private static final int MAX_EXAMPLES = 1_000_000;
    private final DataSet.Opener opener;
    private int ways = 5;
    private @Nullable Integer trainWays;
    private int shots = 5;
    private @Nullable Integer queries;
    private @Nullable Integer testShots;
    private @Nullable Integer testQueries;
    private long seed = 42;
    private long splitSeed;
    private long numTasks;
    private @Nullable Integer imageSize;
    private @Nullable Integer imageWidth;
    private @Nullable Integer channels;
    private Uneven uneven = Uneven.NONE;
    private boolean offline = Offline.isSetIn(System.getenv());
    private @Nullable URI mirror;
    private Path cacheDir = EnvironmentVariables.current().cacheDir();
    private Progress progress = Progress.SILENT;
    private boolean skipBadImages;
    private @Nullable OneSplit only;
    private String splitScheme = AlphabetSplits.RANDOM;
    private Resize resize = Resize.LANCZOS;
    private boolean trainUpright;
    private boolean upright;
    private Treatment asked = new Treatment(false, Set.of(), List.of(), List.of());

    /**
     * Starts on a built-in data set.
     *
     * @hidden lets such a data set be one file, and may change
     */
    public Builder(DataSet.Opener opener) {
      this.opener = opener;
    }

    /** Sets the classes in a task: 5 by default, and at least 2. Regression ignores it. */
    public Builder ways(int ways) {
      this.ways = ways;
      return this;
    }

    /** Sets the classes in a training task: as in the other splits by default. */
    public Builder trainWays(int trainWays) {
      this.trainWays = Require.upTo(MAX_EXAMPLES, "--train-ways", trainWays);
      return this;
    }

    /** Sets the support examples of each class: 5 by default. */
    public Builder shots(int shots) {
      this.shots = Require.upTo(MAX_EXAMPLES, "--shots", shots);
      return this;
    }

    /** Sets the query examples of each class: as many as the shots by default. */
    public Builder queries(int queries) {
      this.queries = Require.upTo(MAX_EXAMPLES, "--queries", queries);
      return this;
    }

    /** Sets the shots of validation and test tasks: as in training by default. */
    public Builder testShots(int testShots) {
      this.testShots = Require.upTo(MAX_EXAMPLES, "--test-shots", testShots);
      return this;
    }

    /** Sets the queries of validation and test tasks: as in training by default. */
    public Builder testQueries(int testQueries) {
      this.testQueries = Require.upTo(MAX_EXAMPLES, "--test-queries", testQueries);
      return this;
    }

    /** Lets tasks differ in their ways, shots and queries: in nothing by default. */
    public Builder uneven(Uneven uneven) {
      this.uneven = uneven;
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

    /**
     * Sets how Omniglot is split: {@code random}, the default, {@code vinyals}, {@code lake} or
     * {@code lake-all}.
     */
    public Builder splitScheme(String scheme) {
      splitScheme = AlphabetSplits.checked(scheme, opener instanceof Omniglot);
      return this;
    }

    /** Draws training tasks from a fixed pool of this many. With 0, the default, each is fresh. */
    public Builder numTasks(long numTasks) {
      this.numTasks = Sampling.checkedPoolSize(numTasks);
      return this;
    }

    /** Sets the height and width of images, in pixels: the data set's own by default. */
    public Builder imageSize(int imageSize) {
      this.imageSize = Require.upTo(ImageFormat.LARGEST_SIZE, "--image-size", imageSize);
      this.imageWidth = null;
      return this;
    }

    /** Sets a height and a width that may differ. */
    public Builder imageSize(int height, int width) {
      imageSize(height);
      this.imageWidth = Require.upTo(ImageFormat.LARGEST_SIZE, "--image-size", width);
      return this;
    }

    /** Sets the channels of images, 1 or 3: the data set's own by default. */
    public Builder channels(int channels) {
      this.channels = ImageFormat.checkedChannels(channels);
      return this;
    }

    /**
     * Sets how pictures get their size: {@code lanczos}, the default, {@code nearest} or {@code
     * ink}.
     */
    public Builder resize(String how) {
      this.resize = Resize.named(how);
      return this;
    }

    /** Leaves unreadable images out, with a warning. By default they are an error. */
    public Builder skipBadImages(boolean skipBadImages) {
      this.skipBadImages = skipBadImages;
      return this;
    }

    /** Sets how the images of training tasks are varied: not at all by default. */
    public Builder augment(Augmentation... augment) {
      asked = new Treatment(false, Set.copyOf(List.of(augment)), asked.mean(), asked.deviation());
      return this;
    }

    /** Leaves the characters of training tasks unturned, so that a class always looks the same. */
    public Builder trainUpright(boolean upright) {
      this.trainUpright = upright;
      return this;
    }

    /** Leaves the characters of every split unturned. */
    public Builder upright(boolean upright) {
      this.upright = upright;
      return this;
    }

    /** Gives {@code (x - mean) / deviation} for each channel's x from 0 to 1, in every split. */
    public Builder normalize(List<Double> mean, List<Double> deviation) {
      asked = new Treatment(false, asked.augment(), mean, deviation);
      return this;
    }

    /** Forbids or allows opening a connection: as {@code $MAML_OFFLINE} says by default. */
    public Builder offline(boolean offline) {
      this.offline = offline;
      return this;
    }

    /** Downloads from this HTTP or HTTPS folder, which holds the files under their usual names. */
    public Builder mirror(URI mirror) {
      this.mirror = Download.requireMirror(mirror);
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
     * Asks for one split alone.
     *
     * @hidden serves {@code eval} and {@code extract}, and may change
     */
    public Builder only(OneSplit only) {
      this.only = only;
      return this;
    }

    /**
     * Finds, and if need be downloads and decodes, the data.
     *
     * @throws DataNotFoundException if the data is absent and cannot be downloaded
     * @throws InputException if the data is damaged, or a class has too few images for a task
     */
    public Tasksets open() {
      Examples training = new Examples(shots, Objects.requireNonNullElse(queries, shots));
      Examples testing = training.unless(testShots, testQueries);
      int trained = Objects.requireNonNullElse(trainWays, ways);
      Sampling sampling =
          new Sampling(
              ways,
              trained,
              training,
              testing,
              seed,
              splitSeed,
              numTasks,
              upright ? Set.of(Split.values()) : trainUpright ? Set.of(Split.TRAIN) : Set.of(),
              uneven,
              progress::warn);
      return new Tasksets(opener.open(loading(), sampling));
    }

    /**
     * Opens the data to be listed or read image by image, however small its classes.
     *
     * @hidden serves {@code data} and {@code extract}, and may change
     */
    public DataSet unsampled() {
      return opener.open(loading(), Sampling.none(splitSeed));
    }

    Loading loading() {

      return new Loading(
          imageSize,
          imageWidth,
          channels,
          resize,
          offline,
          mirror,
          cacheDir,
          progress,
          skipBadImages,
          splitScheme,
          asked,
          only);
    }
  }
}
