package org.maml4j.internal.simd;

import ai.djl.ndarray.types.DataType;
import java.nio.ByteBuffer;
import java.util.List;
import org.maml4j.PlainArray;
import org.maml4j.kernels.internal.FeatureMap;
import org.maml4j.kernels.internal.Workspace.Scope;

/** Some of a task's examples, laid out for the first layer. */
final class TaskInputs {
  private static final float[] PIXELS = new float[256];

  static {
    for (int i = 0; i < PIXELS.length; i++) {
      PIXELS[i] = i / 255f;
    }
  }

  private final int count;
  private final int measured;
  private final float[] values;
  private final float[] moments;

  /** Joins sets of examples, of which the first gives the norms their statistics. */
  TaskInputs(Scope scope, SimdLayer first, List<PlainArray> sets) {
    int size = (int) sets.get(0).shape().slice(1).size();
    Patches patches = first instanceof StemLayer stem ? stem.patches() : null;
    measured = (int) sets.get(0).shape().head();
    count = measured + (sets.size() > 1 ? (int) sets.get(1).shape().head() : 0);
    values = scope.take((long) count * (patches == null ? size : patches.length()));
    float[] image = patches == null ? values : scope.take(size);
    float[] offsets = image;
    int example = 0;
    for (PlainArray set : sets) {
      ByteBuffer bytes = set.bytes();
      for (int e = 0; e < set.shape().head(); e++, example++) {
        read(bytes, set.type(), e * size, size, image, patches == null ? example * size : 0);
        if (patches != null) {
          offsets = example == 0 ? means(scope, image, patches.image()) : offsets;
          patches.write(image, offsets, values, example * patches.length());
        }
      }
    }
    moments = patches == null ? values : patches.moments(scope, values, measured);
  }

  private TaskInputs(int count, int measured, float[] values) {
    this.count = count;
    this.measured = measured;
    this.values = values;
    this.moments = values;
  }

  /** Stands for a part of these, for layers that read only how many there are. */
  TaskInputs resized(int examples, int first) {
    return new TaskInputs(examples, first, values);
  }

  private static void read(
      ByteBuffer bytes, DataType type, int from, int length, float[] to, int at) {
    if (type == DataType.UINT8) {
      for (int i = 0; i < length; i++) {
        to[at + i] = PIXELS[bytes.get(from + i) & 255];
      }
    } else if (type == DataType.FLOAT32) {
      bytes.asFloatBuffer().get(from, to, at, length);
    } else {
      for (int i = 0; i < length; i++) {
        to[at + i] = (float) bytes.getDouble((from + i) * Double.BYTES);
      }
    }
  }

  private static float[] means(Scope scope, float[] pixels, FeatureMap image) {
    float[] means = scope.filled(image.channels(), 0);
    for (int channel = 0; channel < image.channels(); channel++) {
      for (int i = 0; i < image.positions(); i++) {
        means[channel] += pixels[channel * image.positions() + i];
      }
      means[channel] /= image.positions();
    }
    return means;
  }

  int count() {
    return count;
  }

  /** Returns how many leading examples give the statistics. */
  int measured() {
    return measured;
  }

  /** Returns rows of features, or the strips of {@link Patches}. */
  float[] values() {
    return values;
  }

  /** Returns the {@link Patches#moments} of the measured images. */
  float[] moments() {
    return moments;
  }
}
