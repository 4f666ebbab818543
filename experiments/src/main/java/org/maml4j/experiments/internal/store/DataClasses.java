package org.maml4j.experiments.internal.store;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.pictures.Background;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.Taskset;
import org.maml4j.tasksets.internal.examples.ClassExamples;
import org.maml4j.tasksets.internal.images.Gallery;
import org.maml4j.tasksets.internal.rows.RowDataSet;
import org.maml4j.tasksets.internal.rows.RowGroups;
import org.maml4j.tasksets.internal.sampling.DataSet;
import org.maml4j.tasksets.internal.sampling.ImageDataSet;
import org.maml4j.tasksets.internal.sampling.SourcedTaskset;
import org.maml4j.tasksets.internal.splits.ClassSplit;

/**
 * What a data set deals into its splits: classes of images, rows or vectors, or the groups of a
 * regression, which the checks treat as classes.
 */
public final class DataClasses {
  private final List<ClassExamples.Entry> entries;
  private final ClassSplit splits;
  private final String fingerprint;
  private final IntFunction<LongStream> hashes;
  private final boolean groups;
  private final @Nullable Gallery gallery;

  private DataClasses(ImageDataSet data) {
    ClassExamples images = data.data().examples();
    this.entries = images.classes();
    this.splits = data.data().classes();
    this.fingerprint = images.fingerprint();
    this.hashes = images::hashes;
    this.groups = false;
    this.gallery = data.gallery();
  }

  private DataClasses(RowDataSet data) {
    RowGroups rows = data.groups();
    this.entries = rows.entries();
    this.splits = rows.splits();
    this.fingerprint = rows.fingerprint();
    this.hashes = index -> Arrays.stream(rows.members().get(index)).mapToLong(rows.rows()::hash);
    this.groups = !data.encoding().hasClasses();
    this.gallery = null;
  }

  /** Returns those of a data set, unless it makes its own tasks. */
  public static Optional<DataClasses> of(DataSet data) {
    if (data instanceof ImageDataSet images) {
      return Optional.of(new DataClasses(images));
    }
    return data instanceof RowDataSet rows ? Optional.of(new DataClasses(rows)) : Optional.empty();
  }

  /** Returns those of the data set behind some tasks. */
  public static Optional<DataClasses> behind(Taskset tasks) {
    return SourcedTaskset.dataOf(tasks).flatMap(DataClasses::of);
  }

  /** Returns the indices of a split's classes. */
  public List<Integer> in(Split split) {
    return splits.of(split);
  }

  /** Returns a class's name. */
  public String name(int index) {
    return entries.get(index).name();
  }

  /** Returns how many examples a class has. */
  public int size(int index) {
    return entries.get(index).size();
  }

  /** Returns a hash of each of a class's examples. */
  public LongStream hashes(int index) {
    return hashes.apply(index);
  }

  /** Returns the hash of the data. */
  public String fingerprint() {
    return fingerprint;
  }

  /** Tells whether the examples are images. */
  public boolean hasImages() {
    return gallery != null;
  }

  /** Tells the groups of a regression from classes. */
  public boolean areGroups() {
    return groups;
  }

  /** Returns the shade behind a split's images. Other examples have none. */
  public Background background(Split split) {
    return gallery == null ? Background.MIXED : gallery.background(split);
  }

  /** Returns "images" or "rows". */
  public String noun() {
    return hasImages() ? "images" : "rows";
  }

  /** Returns "classes" or "groups". */
  public String plural() {
    return groups ? "groups" : "classes";
  }

  /** Returns "class" or "group". */
  public String singular() {
    return groups ? "group" : "class";
  }
}
