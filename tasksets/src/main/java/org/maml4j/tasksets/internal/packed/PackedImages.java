package org.maml4j.tasksets.internal.packed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.files.Download;
import org.maml4j.formats.internal.files.FileStamp;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.RawClass;
import org.maml4j.tasksets.internal.images.RawImages;

/** The images of a data set that lies in a few packed files. */
public final class PackedImages implements RawImages {
  private final OpenFiles open;
  private final List<Member> members = new ArrayList<>();

  private record Member(Path file, @Nullable Split split, PackedClass packed) {}

  private PackedImages(OpenFiles open) {
    this.open = open;
  }

  /** Returns a text that changes with the files. */
  public static String stamp(Map<Split, List<Path>> files) {
    Fingerprint stamp = new Fingerprint();
    files.values().stream()
        .flatMap(List::stream)
        .distinct()
        .forEach(
            file ->
                stamp.add(file.toString()).add(OpenFiles.reading(file, () -> FileStamp.of(file))));
    return stamp.hex();
  }

  /**
   * Opens each split's files, and leaves none open if one fails.
   *
   * @param scratch the folder that holds what is unpacked, until the images are closed
   */
  public static PackedImages open(PackedForm form, Map<Split, List<Path>> files, Path scratch) {
    PackedImages images = new PackedImages(new OpenFiles(scratch));
    try {
      files.forEach(
          (split, own) -> {
            if (form.namesSplits() || split == Split.TRAIN) {
              images.add(form, split, own);
            }
          });
      return images;
    } catch (RuntimeException e) {
      images.close();
      throw e;
    }
  }

  private void add(PackedForm form, Split split, List<Path> files) {
    files.forEach(file -> OpenFiles.reading(file, () -> Download.refuseStandIn(file)));
    Path first = files.get(0);
    OpenFiles.reading(
            first,
            () -> {
              List<PackedClass> classes = form.reader().classes(files, split, open);
              if (classes.isEmpty()) {
                throw new IOException("it holds no class");
              }
              return classes;
            })
        .forEach(each -> members.add(new Member(first, form.namesSplits() ? split : null, each)));
  }

  @Override
  public List<RawClass> classes() {
    return members.stream()
        .map(
            each ->
                new RawClass(
                    each.packed().name(),
                    each.split(),
                    each.packed().images(),
                    each.packed().parent()))
        .toList();
  }

  @Override
  public Picture image(int classIndex, int image, ImageFormat format) {
    Member member = members.get(classIndex);
    return OpenFiles.reading(member.file(), () -> member.packed().pixels().of(image, format));
  }

  @Override
  public void close() {
    open.close();
  }
}
