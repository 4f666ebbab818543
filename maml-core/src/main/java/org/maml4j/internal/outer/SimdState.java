package org.maml4j.internal.outer;

import ai.djl.ndarray.types.Shape;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.maml4j.PlainArray;
import org.maml4j.internal.batches.MicroBatch;
import org.maml4j.internal.batches.Outcome;
import org.maml4j.internal.simd.Packing;
import org.maml4j.internal.simd.SimdLoop;
import org.maml4j.internal.torch.Layout;
import org.maml4j.internal.torch.Weights;

/** A state in plain arrays, laid out as the kernels read it. */
final class SimdState implements MetaState {
  private final SimdComputation computation;
  private final SimdLoop loop;
  private final Packing packing;
  private final Map<String, Shape> shapes;
  private final Map<String, Shape> learned;
  private final Deque<float[]> idle = new ConcurrentLinkedDeque<>();
  private float[] weights;

  /** Made at its first use, since a state on another machine takes no step. */
  private @Nullable SimdDescent descent;

  private final class Packed implements Gradient {
    private final float[] values;

    Packed() {
      values = Objects.requireNonNullElseGet(idle.pollLast(), () -> packing.pack(Map.of()));
    }

    @Override
    public void add(Gradient next) {
      loop.kernels().add(values, 0, 1, ((Packed) next).values, 0, packing.size());
      next.close();
    }

    @Override
    public PlainArray toPlain() {
      return PlainArray.of(values, values.length);
    }

    @Override
    public void close() {
      idle.addLast(values);
    }
  }

  SimdState(SimdComputation computation, Map<String, PlainArray> values) {
    this.computation = computation;
    this.loop = computation.loop();
    this.packing = loop.packing();
    this.shapes = Layout.shapesOf(values);
    this.learned = Weights.learned(shapes, loop.network().frozen());
    this.weights = packing.pack(values);
  }

  private SimdDescent descent() {
    if (descent == null) {
      descent = new SimdDescent(loop, computation.optimizer(), learned);
    }
    return descent;
  }

  @Override
  public Part step(MicroBatch batch, int worker) {
    Packed sum = new Packed();
    Arrays.fill(sum.values, 0);
    return new Part(
        sum, loop.metaGradient(weights, batch.tasks(), computation.training(), sum.values));
  }

  @Override
  public List<List<Outcome>> evaluate(MicroBatch batch, int worker, boolean everyStep) {
    return loop.evaluate(weights, batch.tasks(), computation.testing(), everyStep);
  }

  @Override
  public Gradient upload(PlainArray sum) {
    Packed packed = new Packed();
    sum.bytes().asFloatBuffer().get(packed.values);
    return packed;
  }

  @Override
  public double descend(
      Gradient sum,
      Supplier<Gradient> again,
      int count,
      long iteration,
      double rate,
      Clipping clipping) {
    float[] gradient = ((Packed) sum).values;
    double norm = descent().average(gradient, count, clipping);
    if (!Double.isFinite(norm)) {
      throw Descent.diverged("meta-gradient", iteration);
    }
    descent().step(weights, gradient, iteration + 1, rate);
    return norm;
  }

  @Override
  public Map<String, PlainArray> weights() {
    return packing.unpack(weights, shapes.keySet());
  }

  @Override
  public void loadWeights(Map<String, PlainArray> values) {
    Layout.requireSame("weights", shapes, Layout.shapesOf(values));
    weights = packing.pack(values);
  }

  @Override
  public Map<String, PlainArray> optimizerState() {
    return descent().toPlain();
  }

  @Override
  public void loadOptimizerState(Map<String, PlainArray> state) {
    descent().load(state);
  }

  @Override
  public void close() {}
}
