package org.maml4j.internal.outer;

import ai.djl.ndarray.types.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.PlainArray;
import org.maml4j.internal.simd.Packing;
import org.maml4j.internal.simd.SimdLoop;
import org.maml4j.kernels.internal.Kernels;

/**
 * {@link Descent} on plain arrays. Its loops treat each element alone, so Java may vectorise them,
 * and no bit depends on whether it does.
 */
final class SimdDescent {
  /** Values a call, so that the loops are soon compiled and work within the cache. */
  private static final int BLOCK = 32 * Kernels.PANEL;

  private final Kernels kernels;
  private final Packing packing;
  private final OptimizerSettings settings;
  private final Map<String, Shape> learned;
  private final List<String> slots;
  private final List<float[]> state = new ArrayList<>();
  private final float[] sums = new float[4 * Kernels.PANEL];

  private interface Block {
    void visit(int from, int to);
  }

  SimdDescent(SimdLoop loop, OptimizerSettings settings, Map<String, Shape> learned) {
    this.kernels = loop.kernels();
    this.packing = loop.packing();
    this.settings = settings;
    this.learned = learned;
    this.slots = settings.onTensors().slots();
    slots.forEach(slot -> state.add(packing.pack(Map.of())));
  }

  private void forEachBlock(Block block) {
    for (String name : learned.keySet()) {
      Packing.Part part = packing.part(name);
      int end = part.at() + part.length();
      for (int from = part.at(); from < end; from += BLOCK) {
        block.visit(from, Math.min(end, from + BLOCK));
      }
    }
  }

  /** Turns a sum into its clipped mean, and returns the norm before clipping. */
  double average(float[] g, int count, Clipping clipping) {
    scale(g, 1f / count);
    double norm = norm(g);
    float most = (float) clipping.value();
    if (clipping.value() > 0) {
      forEachBlock(
          (from, to) -> {
            for (int i = from; i < to; i++) {
              g[i] = Math.max(-most, Math.min(most, g[i]));
            }
          });
    }
    if (clipping.norm() > 0) {
      scale(g, (float) Math.min(1, clipping.norm() / (norm(g) + 1e-6)));
    }
    return norm;
  }

  private void scale(float[] values, float factor) {
    forEachBlock(
        (from, to) -> {
          for (int i = from; i < to; i++) {
            values[i] *= factor;
          }
        });
  }

  private double norm(float[] g) {
    Arrays.fill(sums, 0);
    forEachBlock(
        (from, to) -> kernels.sums(g, g, from, (to - from) / Kernels.PANEL, Kernels.PANEL, sums));
    double squares = 0;
    for (int i = 3 * Kernels.PANEL; i < sums.length; i++) {
      squares += sums[i];
    }
    return Math.sqrt(squares);
  }

  /** Takes a step, counted from 1, by the formulas of {@code Sgd} and {@code Adam}. */
  void step(float[] w, float[] g, long step, double rate) {
    if (settings.decoupled()) {
      scale(w, (float) (1 - rate * settings.decay()));
    } else if (settings.decay() != 0) {
      add(g, settings.decay(), w);
    }
    if (settings.isAdam()) {
      adam(w, g, step, rate);
    } else if (state.isEmpty()) {
      add(w, -rate, g);
    } else {
      scale(state.get(0), settings.betas().get(0).floatValue());
      add(state.get(0), 1, g);
      add(w, -rate, state.get(0));
    }
  }

  private void add(float[] y, double factor, float[] x) {
    forEachBlock((from, to) -> kernels.add(y, from, (float) factor, x, from, to - from));
  }

  private void adam(float[] w, float[] g, long step, double rate) {
    double beta1 = settings.betas().get(0);
    double beta2 = settings.betas().get(1);
    double correction = Math.sqrt(1 - StrictMath.pow(beta2, (double) step));
    float size = (float) (rate * correction / (1 - StrictMath.pow(beta1, (double) step)));
    // Above 0, so that padding stays 0.
    float epsilon = Math.max(Float.MIN_VALUE, (float) (settings.epsilon() * correction));
    Kernels.AdamStep numbers =
        new Kernels.AdamStep(
            (float) (1 - beta1), (float) beta2, (float) (1 - beta2), size, epsilon);
    forEachBlock(
        (from, to) -> kernels.adam(w, g, state.get(0), state.get(1), from, to - from, numbers));
  }

  Map<String, PlainArray> toPlain() {
    Map<String, PlainArray> plain = new LinkedHashMap<>();
    for (int i = 0; i < slots.size(); i++) {
      String slot = slots.get(i);
      packing
          .unpack(state.get(i), learned.keySet())
          .forEach((name, value) -> plain.put(slot + "/" + name, value));
    }
    return plain;
  }

  void load(Map<String, PlainArray> plain) {
    List<Map<String, PlainArray>> checked = Descent.bySlot(plain, slots, learned);
    state.clear();
    checked.forEach(values -> state.add(packing.pack(values)));
  }
}
