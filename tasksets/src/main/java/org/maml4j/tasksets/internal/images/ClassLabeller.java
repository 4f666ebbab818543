package org.maml4j.tasksets.internal.images;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.maml4j.formats.internal.pictures.Picture;

/** Adds to a source's classes what their files do not say: splits and superclasses. */
@FunctionalInterface
public interface ClassLabeller {
  /** Leaves them as they are. */
  ClassLabeller NONE = (classes, warn) -> classes;

  /** Returns the same classes in the same order. Its warnings are repeated at every start. */
  List<RawClass> label(List<RawClass> classes, Consumer<String> warn);

  /** Returns the images with their classes labelled, and closes them if that fails. */
  default RawImages over(RawImages images) {
    List<String> warnings = new ArrayList<>(images.warnings());
    List<RawClass> classes;
    try {
      classes = label(images.classes(), warnings::add);
    } catch (RuntimeException e) {
      images.close();
      throw e;
    }
    return new RawImages() {
      @Override
      public List<RawClass> classes() {
        return classes;
      }

      @Override
      public Picture image(int classIndex, int image, ImageFormat format) {
        return images.image(classIndex, image, format);
      }

      @Override
      public String file(int classIndex, int image) {
        return images.file(classIndex, image);
      }

      @Override
      public List<String> warnings() {
        return warnings;
      }

      @Override
      public void close() {
        images.close();
      }
    };
  }
}
