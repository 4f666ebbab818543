package org.maml4j.internal.simd;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.maml4j.internal.layers.LayerCall;
import org.maml4j.internal.layers.Operation;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.simd.SimdLayer.Back;
import org.maml4j.internal.simd.SimdLayer.Call;
import org.maml4j.internal.simd.TaskInputs.Examples;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Vectors;
import org.maml4j.kernels.internal.Workspace.Scope;

/** One call's passes on the kernels, with tensors copied in and out of their layout. */
final class KernelPass implements PassEngine.Forward {
  /** The most examples at a time of a pass that can be cut up. They stay in the cache. */
  private static final int CHUNK = 16;

  private final SimdNetwork network;
  private final boolean inputGradient;
  private final List<String> names;
  private final int parameters;
  private final int examples;
  private final Shape outputs;
  private final Scope scope;
  private final float[] weights;
  private final float[] result;
  private @Nullable PassChain chain;

  /** Holds a tangent until its backward pass. */
  private final Scope moving;

  private float[] direction;

  KernelPass(SimdNetwork network, LayerCall call, Supplier<Scope> scopes) {
    Shape batch = call.x().getShape();
    this.network = network;
    this.inputGradient = call.inputGradient();
    this.names = List.copyOf(call.weights().names());
    this.parameters = (int) call.weights().tensors().stream().mapToLong(NDArray::size).sum();
    this.examples = (int) batch.head();
    this.outputs = new Shape(examples).addAll(Operation.output(call.layers(), batch.slice(1)));
    this.scope = scopes.get();
    this.moving = scope.scope();
    try (Scope brief = scope.scope()) {
      this.weights = network.packing().pack(scope, names, floats(brief, call.weights().tensors()));
    }
    this.direction = weights;
    this.result = scope.take(outputs.size());
    CallContext context = new CallContext(call);
    Vectors.read(
        List.of(call.x()),
        bytes -> {
          if (isCutUp(call)) {
            inChunks(context, bytes, scopes);
          } else {
            chain = run(scope, context, bytes, 0, examples);
          }
          return result;
        });
  }

  /** Returns the most examples whose activations a call holds at a time. */
  static long examplesAtOnce(LayerCall call) {
    long examples = call.x().getShape().head();
    return isCutUp(call) ? Math.min(examples, (long) CHUNK * Torch.threads()) : examples;
  }

  /**
   * Tells whether each example's outputs follow from that example alone, and nothing else is
   * needed.
   */
  private static boolean isCutUp(LayerCall call) {
    return call.constant()
        && !call.context().isTraining()
        && call.norms().values().stream()
            .allMatch(source -> source.given() != null && source.observer() == null);
  }

  /** All chunks have one size, and so one rounding. The last may overlap the one before. */
  private void inChunks(CallContext context, ByteBuffer bytes, Supplier<Scope> scopes) {
    int chunks = (examples + CHUNK - 1) / CHUNK;
    int size = (examples + chunks - 1) / chunks;
    int threads = Math.min(chunks, Torch.threads());
    IntStream.range(0, threads)
        .parallel()
        .forEach(
            thread -> {
              for (int chunk = thread; chunk < chunks; chunk += threads) {
                try (Scope own = scopes.get()) {
                  run(own, context, bytes, Math.min(chunk * size, examples - size), size);
                }
              }
            });
  }

  private PassChain run(Scope owner, CallContext context, ByteBuffer bytes, int first, int count) {
    int length = network.input().values() * Float.BYTES;
    ByteBuffer part = bytes.slice(first * length, count * length).order(bytes.order());
    TaskInputs inputs =
        new TaskInputs(
            owner,
            network,
            List.of(new Examples(part, DataType.FLOAT32, count)),
            context.measured(count));
    PassChain passes =
        new PassChain(network.layers(), new Call(owner, weights, inputs, context), inputs.values());
    read(network.output(), passes.output(), count, result, first * network.output().values());
    return passes;
  }

  @Override
  public long bytes() {
    SimdSize size = SimdSize.of(network);
    return (long) (Float.BYTES * (examples * size.example() + 2 * size.weights()));
  }

  @Override
  public NDArray output(NDManager owner) {
    return Vectors.of(owner, result, outputs);
  }

  @Override
  public NDArray backward(NDManager owner, NDArray d, boolean last) {
    try (Scope brief = scope.scope()) {
      Back back =
          new Back(
              network.turned(scope, weights, 0), brief.filled(network.packing().size(), 0), last);
      float[] dy = maps(scope, network.output(), floats(brief, List.of(d)), 0);
      return gradient(owner, brief, back.gradient(), chain().backward(dy, back));
    }
  }

  @Override
  public NDArray tangent(NDManager owner, NDArray v) {
    moving.close();
    try (Scope brief = scope.scope()) {
      float[] values = floats(brief, List.of(v));
      direction = network.packing().pack(moving, names, values);
      float[] tx =
          inputGradient
              ? maps(moving, network.input(), values, parameters)
              : moving.filled(
                  network.readsDataByFilters()
                      ? 0
                      : (long) examples * network.input().grid().size(),
                  0);
      float[] tangent = brief.take(outputs.size());
      read(network.output(), chain().tangent(moving, tx, direction), examples, tangent, 0);
      return Vectors.of(owner, tangent, outputs);
    }
  }

  @Override
  public NDArray tangentBackward(NDManager owner, NDArray e) {
    try (moving) {
      Back back =
          new Back(
              network.turned(moving, direction, 0),
              moving.filled(network.packing().size(), 0),
              false);
      float[] tdy = maps(moving, network.output(), floats(moving, List.of(e)), 0);
      return gradient(owner, moving, back.gradient(), chain().tangentBackward(moving, tdy, back));
    }
  }

  private PassChain chain() {
    return Objects.requireNonNull(chain);
  }

  private NDArray gradient(NDManager owner, Scope brief, float[] packed, float[] dx) {
    int inputs = inputGradient ? examples : 0;
    long length = parameters + (long) inputs * network.input().values();
    float[] values = brief.take(length);
    network.packing().unpack(packed, names, values);
    read(network.input(), dx, inputs, values, parameters);
    return Vectors.of(owner, values, new Shape(length));
  }

  private static float[] floats(Scope owner, List<NDArray> tensors) {
    return Vectors.read(
        tensors,
        bytes -> {
          FloatBuffer buffer = bytes.asFloatBuffer();
          float[] values = owner.take(buffer.remaining());
          buffer.get(values, 0, buffer.remaining());
          return values;
        });
  }

  private float[] maps(Scope owner, MapLayout layout, float[] values, int at) {
    float[] maps = owner.take(examples, layout.grid());
    for (int e = 0; e < examples; e++) {
      layout.write(values, at + e * layout.values(), maps, e);
    }
    return maps;
  }

  private static void read(MapLayout layout, float[] maps, int count, float[] values, int at) {
    for (int e = 0; e < count; e++) {
      layout.read(maps, e, values, at + e * layout.values());
    }
  }

  @Override
  public void close() {
    moving.close();
    scope.close();
  }
}
