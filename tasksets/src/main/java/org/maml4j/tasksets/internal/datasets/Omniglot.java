package org.maml4j.tasksets.internal.datasets;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.Download;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.spec.Trait;
import org.maml4j.tasksets.DataNotFoundException;
import org.maml4j.tasksets.DataSpec;
import org.maml4j.tasksets.Tasksets;
import org.maml4j.tasksets.internal.images.ImageCache;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.ImageStore;
import org.maml4j.tasksets.internal.images.Loading;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.ImageDataSet;
import org.maml4j.tasksets.internal.sampling.Sampling;
import org.maml4j.tasksets.internal.splits.ClassSplit;
import org.maml4j.tasksets.internal.splits.SplitFiles;

/** Finds Omniglot (Lake, Salakhutdinov and Tenenbaum, 2015) on disk, or downloads it. */
public record Omniglot(Path dataDir, Edition edition) implements DataSet.Opener {
  public static final DataSpec SPEC =
      DataSpec.of(
              "omniglot",
              run -> run.dataDir().map(Tasksets::omniglot).orElseGet(Tasksets::omniglot))
          .images(1, 28)
          .with(
              Trait.DRAWINGS,
              Trait.LARGE,
              Trait.SEEDED_SPLITS,
              Trait.SPLIT_SCHEMES,
              Trait.USUAL_PLACE);

  public static final Edition PUBLISHED =
      new Edition(
          URI.create("https://github.com/brendenlake/omniglot/raw/master/python/"),
          List.of(
              new Part("images_background", 964, "68d2efa1b9178cc56df9314c21c6e718"),
              new Part("images_evaluation", 659, "6b91aef0f799c5bb55b94e3f2daec811")),
          20,
          new ClassSplit.Sizes(1100, 100, 423));

  private static final String NAME = SPEC.name();
  private static final String TORCHVISION_NAME = "omniglot-py";

  /** Where the data is published, and what it holds when whole. */
  public record Edition(URI home, List<Part> parts, int drawings, ClassSplit.Sizes split) {}

  /** One zip, or the folder unpacked from it. */
  public record Part(String name, int characters, String md5) {
    String zipName() {
      return name + ".zip";
    }
  }

  @Override
  public DataSet open(Loading loading, Sampling sampling) {
    sampling.requireClassification();
    // Refused before anything is downloaded.
    loading.formatOr(ImageFormat.of(SPEC)).requireSquare();
    ImageStore store = images(loading);
    ClassSplit split =
        loading.splitScheme().equals(AlphabetSplits.RANDOM)
            ? ClassSplit.shuffled(edition.split(), sampling.splitSeed())
            : AlphabetSplits.of(loading.splitScheme(), store.index().classes());
    return ImageDataSet.checked(NAME, store, split, sampling, loading.withTurns(), loading::needs);
  }

  /** Finds or downloads the parts, and decodes them through the cache. */
  public ImageStore images(Loading loading) {
    if (Files.exists(dataDir) && !Files.isDirectory(dataDir)) {
      throw new InputException(
          "--data-dir "
              + dataDir
              + " is a file. Give the folder that holds "
              + zipNames(edition.parts())
              + ".");
    }
    Map<Part, FileTree> trees = new LinkedHashMap<>();
    try {
      // What is present comes first, so that damage is never reported as mere absence.
      List<Part> missing = new ArrayList<>();
      for (Part part : edition.parts()) {
        find(part)
            .ifPresentOrElse(path -> trees.put(part, openTree(path)), () -> missing.add(part));
      }
      if (!missing.isEmpty()) {
        download(missing, loading).forEach((part, zip) -> trees.put(part, openTree(zip)));
      }
      List<FileTree> ordered = edition.parts().stream().map(trees::get).toList();
      String origin =
          ordered.stream().map(tree -> tree.path().toString()).collect(Collectors.joining("\n"));
      String stamp = ordered.stream().map(FileTree::stamp).collect(Collectors.joining(" "));
      ImageFormat format = loading.formatOr(ImageFormat.of(SPEC));
      return ImageCache.of(NAME, origin, stamp, format, loading)
          .open(() -> OmniglotDrawings.list(trees, edition.drawings(), format));
    } finally {
      trees.values().forEach(FileTree::close);
    }
  }

  /** Tells whether opening it would download a part. */
  public boolean lacksParts() {
    return edition.parts().stream().anyMatch(part -> find(part).isEmpty());
  }

  /** A zip is preferred to its folder: it is quicker to check, and cannot be half unpacked. */
  private Optional<Path> find(Part part) {
    Path root = dataDir.toAbsolutePath();
    return Stream.of(
            root.resolve(NAME),
            root.resolve(TORCHVISION_NAME),
            root.resolve(NAME).resolve(TORCHVISION_NAME),
            root)
        .flatMap(folder -> Stream.of(folder.resolve(part.zipName()), folder.resolve(part.name())))
        .filter(Files::exists)
        .findFirst();
  }

  private static FileTree openTree(Path path) {
    try {
      return FileTree.open(path, SplitFiles::isData);
    } catch (IOException e) {
      throw new InputException(
          path + " cannot be read: " + Causes.of(e) + ". " + OmniglotDrawings.REMEDY, e);
    }
  }

  private Map<Part, Path> download(List<Part> missing, Loading loading) {
    if (loading.offline()) {
      throw absent("downloading is off (--offline or MAML_OFFLINE)");
    }
    URI source = Objects.requireNonNullElse(loading.mirror(), edition.home());
    Map<Part, Path> zips = new LinkedHashMap<>();
    for (Part part : missing) {
      Path zip = folder().resolve(part.zipName());
      URI address = Download.within(source, part.zipName());
      try {
        new Download(Download.PATIENCE, loading.progress()::update, loading.progress()::warn)
            .fetch(address, part.md5(), zip);
      } catch (IOException e) {
        throw absent("downloading " + address + " to " + zip + " failed: " + Causes.of(e));
      }
      zips.put(part, zip);
    }
    return zips;
  }

  /** Returns where missing zips belong: beside a part that is there, if one is. */
  private Path folder() {
    Path root = dataDir.toAbsolutePath();
    boolean isOwnFolder =
        root.normalize().endsWith(NAME) || root.normalize().endsWith(TORCHVISION_NAME);
    return edition.parts().stream()
        .flatMap(part -> find(part).stream())
        .findFirst()
        .map(Path::getParent)
        .orElseGet(() -> isOwnFolder ? root : root.resolve(NAME));
  }

  private InputException absent(String reason) {
    List<Part> missing = edition.parts().stream().filter(part -> find(part).isEmpty()).toList();
    String rest =
        ", and "
            + reason
            + ". Put "
            + zipNames(missing)
            + " from "
            + edition.home()
            + " into "
            + folder()
            + ", or name another folder with --data-dir.";
    return missing.size() == edition.parts().size()
        ? new DataNotFoundException("Omniglot is not in " + dataDir.toAbsolutePath() + rest)
        : new InputException("Omniglot in " + folder() + " is incomplete" + rest);
  }

  private static String zipNames(List<Part> parts) {
    return parts.stream().map(Part::zipName).collect(Collectors.joining(" and "));
  }
}
