package org.maml4j.internal.simd;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.maml4j.PlainArray;
import org.maml4j.internal.Targets;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.kernels.internal.Kernels;
import org.maml4j.kernels.internal.Workspace.Scope;

/** A task's mean loss: cross-entropy for labels, and the squared error for real targets. */
final class SimdLoss {
  private final float[] outputs;
  private final PlainArray targets;
  private final int ways;
  private final int stride;
  private final int skip;
  private final int rows;
  private final float[] chances;
  private final float[] gradient;
  private double total;

  /** Judges the last rows of the outputs, one for each target, by their first few columns. */
  SimdLoss(
      Scope scope,
      float[] outputs,
      int examples,
      int columns,
      int ways,
      PlainArray targets,
      double smoothing) {
    this.outputs = outputs;
    this.targets = targets;
    this.ways = ways;
    this.stride = Kernels.pad(columns);
    this.rows = (int) targets.shape().head();
    this.skip = examples - rows;
    this.chances = scope.take((long) examples * stride);
    this.gradient = scope.filled((long) examples * stride, 0);
    if (Targets.areLabels(targets)) {
      ByteBuffer labels = targets.bytes();
      for (int row = 0; row < rows; row++) {
        crossEntropy((skip + row) * stride, labels.getLong(), smoothing);
      }
    } else {
      float[] values = targets.toFloats();
      for (int i = 0; i < values.length; i++) {
        int at = (skip + i / ways) * stride + i % ways;
        float error = outputs[at] - values[i];
        total += (double) (error * error) / ways;
        gradient[at] = error * 2 / values.length;
      }
    }
  }

  private void crossEntropy(int at, long label, double smoothing) {
    float highest = Float.NEGATIVE_INFINITY;
    for (int way = 0; way < ways; way++) {
      highest = Math.max(highest, outputs[at + way]);
    }
    double sum = 0;
    for (int way = 0; way < ways; way++) {
      chances[at + way] = (float) StrictMath.exp(outputs[at + way] - highest);
      sum += chances[at + way];
    }
    double log = StrictMath.log(sum);
    for (int way = 0; way < ways; way++) {
      double wanted = smoothing / ways + (way == label ? 1 - smoothing : 0);
      double chance = chances[at + way] / sum;
      total += wanted * (log - (outputs[at + way] - highest));
      chances[at + way] = (float) chance;
      gradient[at + way] = (float) ((chance - wanted) / rows);
    }
  }

  /** Returns the gradient with respect to the outputs. */
  float[] gradient() {
    return gradient;
  }

  /** Turns the outputs' tangent into that gradient's. */
  float[] tangent(float[] t) {
    boolean labels = Targets.areLabels(targets);
    for (int at = 0; at < rows * stride; at += stride) {
      float mean = 0;
      for (int i = at; labels && i < at + ways; i++) {
        mean += chances[i] * t[i];
      }
      for (int i = at; i < at + ways; i++) {
        t[i] = (labels ? chances[i] * (t[i] - mean) : 2 * t[i] / ways) / rows;
      }
      Arrays.fill(t, at + ways, at + stride, 0);
    }
    return t;
  }

  Outcome outcome() {
    float[] judged = new float[rows * ways];
    for (int row = 0; row < rows; row++) {
      System.arraycopy(outputs, (skip + row) * stride, judged, row * ways, ways);
    }
    return new Outcome(total / rows, PlainArray.of(judged, rows, ways), targets);
  }
}
