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
  private final float[] offsets;
  private final float[] moments;

  /** Examples in PyTorch's order. */
  record Examples(ByteBuffer bytes, DataType type, int count) {
    static Examples of(PlainArray set) {
      return new Examples(set.bytes(), set.type(), (int) set.shape().head());
    }
  }

  /** Joins sets of examples, of which the first gives the norms their statistics. */
  TaskInputs(Scope scope, SimdNetwork network, List<PlainArray> sets) {
    this(
        scope, network, sets.stream().map(Examples::of).toList(), (int) sets.get(0).shape().head());
  }

  /**
   * Joins sets of examples, of which some leading ones give the statistics, or none if those are
   * given.
   */
  TaskInputs(Scope scope, SimdNetwork network, List<Examples> sets, int measured) {
    MapLayout layout = network.input();
    int size = layout.values();
    Patches patches = network.patches();
    this.measured = measured;
    count = sets.stream().mapToInt(Examples::count).sum();
    values = scope.take((long) count * (patches == null ? layout.grid().size() : patches.length()));
    offsets = scope.filled(patches == null ? 0 : layout.channels(), 0);
    float[] image = scope.take(size);
    int example = 0;
    for (Examples set : sets) {
      for (int e = 0; e < set.count(); e++, example++) {
        read(set.bytes(), set.type(), e * size, size, image);
        if (patches == null) {
          layout.write(image, 0, values, example);
          continue;
        } else if (example == 0 && measured > 0) {
          means(image, patches.image(), offsets);
        }
        patches.write(image, offsets, values, example * patches.length());
      }
    }
    moments = patches == null ? values : patches.moments(scope, values, measured);
  }

  private TaskInputs(int count, int measured, float[] values) {
    this.count = count;
    this.measured = measured;
    this.values = values;
    this.offsets = values;
    this.moments = values;
  }

  /** Stands for a part of these, for layers that read only how many there are. */
  TaskInputs resized(int examples, int first) {
    return new TaskInputs(examples, first, values);
  }

  private static void read(ByteBuffer bytes, DataType type, int from, int length, float[] to) {
    if (type == DataType.UINT8) {
      for (int i = 0; i < length; i++) {
        to[i] = PIXELS[bytes.get(from + i) & 255];
      }
    } else if (type == DataType.FLOAT32) {
      bytes.asFloatBuffer().get(from, to, 0, length);
    } else {
      for (int i = 0; i < length; i++) {
        to[i] = (float) bytes.getDouble((from + i) * Double.BYTES);
      }
    }
  }

  private static void means(float[] pixels, FeatureMap image, float[] means) {
    for (int channel = 0; channel < image.channels(); channel++) {
      for (int i = 0; i < image.positions(); i++) {
        means[channel] += pixels[channel * image.positions() + i];
      }
      means[channel] /= image.positions();
    }
  }

  int count() {
    return count;
  }

  /** Returns how many leading examples give the statistics. */
  int measured() {
    return measured;
  }

  /** Returns feature maps, or the strips of {@link Patches}. */
  float[] values() {
    return values;
  }

  /** Returns the {@link Patches#moments} of the measured images. */
  float[] moments() {
    return moments;
  }

  /** Returns those of all images. */
  float[] momentsOfAll(Scope scope, Patches patches) {
    return measured == count ? moments : patches.moments(scope, values, count);
  }

  /** Returns what was taken off a channel of the patches. */
  float offset(int channel) {
    return offsets[channel];
  }
}
