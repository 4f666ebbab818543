package org.maml4j.tasksets.internal.packed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.maml4j.InputException;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.Download;
import org.maml4j.formats.internal.files.FileStamp;
import org.maml4j.formats.internal.files.Fingerprint;
import org.maml4j.formats.internal.pictures.Picture;
import org.maml4j.formats.internal.pictures.Pictures;
import org.maml4j.tasksets.Split;
import org.maml4j.tasksets.internal.images.ImageFormat;
import org.maml4j.tasksets.internal.images.RawClass;
import org.maml4j.tasksets.internal.images.RawImages;
import org.maml4j.tasksets.internal.packed.PackedSplit.PackedClass;

/** The images of a data set that has one packed file for each split. */
public final class PackedImages implements RawImages {
  private final List<PackedSplit> opened = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();

  private record Member(Path file, Split split, PackedClass packed) {}

  private PackedImages() {}

  /** Returns a text that changes with the files. */
  public static String stamp(Map<Split, Path> files) {
    Fingerprint stamp = new Fingerprint();
    for (Path file : files.values()) {
      try {
        stamp.add(file.toString()).add(FileStamp.of(file));
      } catch (IOException e) {
        throw unreadable(file, e);
      }
    }
    return stamp.hex();
  }

  /** Opens each split's file, and leaves none open if one fails. */
  public static PackedImages open(PackedForm form, Map<Split, Path> files) {
    PackedImages images = new PackedImages();
    try {
      files.forEach((split, file) -> images.add(form, split, file));
      return images;
    } catch (RuntimeException e) {
      images.close();
      throw e;
    }
  }

  private void add(PackedForm form, Split split, Path file) {
    try {
      Download.refuseStandIn(file);
      PackedSplit packed = form.open(file, split);
      opened.add(packed);
      if (packed.classes().isEmpty()) {
        throw new IOException("it holds no class");
      }
      packed.classes().forEach(each -> members.add(new Member(file, split, each)));
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static InputException unreadable(Path file, IOException e) {
    return new InputException(
        file + " cannot be read: " + Causes.of(e) + ". Replace it with a good copy.", e);
  }

  @Override
  public List<RawClass> classes() {
    return members.stream()
        .map(
            each ->
                new RawClass(each.packed().name(), each.split(), each.packed().stack().images()))
        .toList();
  }

  @Override
  public Picture image(int classIndex, int image, ImageFormat format) {
    Member member = members.get(classIndex);
    PackedSplit.Stack stack = member.packed().stack();
    try {
      return Pictures.fromInterleaved(
          member.packed().pixels().of(image),
          stack.height(),
          stack.width(),
          stack.channels(),
          format.channels(),
          format.extent());
    } catch (IOException e) {
      throw unreadable(member.file(), e);
    }
  }

  @Override
  public void close() {
    for (PackedSplit each : opened) {
      try {
        each.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
