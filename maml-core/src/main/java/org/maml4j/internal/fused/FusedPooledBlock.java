package org.maml4j.internal.fused;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.maml4j.internal.layers.Convolution;
import org.maml4j.internal.layers.Norm;
import org.maml4j.internal.torch.Script;

/** A convolution, batch normalisation and max pooling, by {@link PooledBlockRules}. */
final class FusedPooledBlock implements FusedLayer {
  /** About how many of the convolution's outputs make a chunk. */
  static final long CHUNK = 1_200_000;

  private final Script rules;
  private final BlockParameters parameters;
  private final double epsilon;
  private final long channels;
  private final boolean first;

  /** Creates the fused layer from one of the {@link Convolutions}. */
  FusedPooledBlock(
      String source, Convolution convolution, Norm norm, GroupSetup setup, boolean first) {
    this.rules = setup.arithmetic().compile(source, NormRules.SOURCE, PooledBlockRules.SOURCE);
    this.parameters = BlockParameters.of(convolution, norm, setup);
    this.epsilon = norm.epsilon();
    this.channels = norm.channels();
    this.first = first;
  }

  @Override
  public Pass forward(NDManager owner, NDArray x, Phase phase) {
    return new BlockPass(owner, x, phase);
  }

  @Override
  public void collect(NDManager owner, Map<String, NDArray> gradient) {
    parameters.collect(owner, gradient);
  }

  /** Cuts examples into nearly equal chunks. */
  private long[] chunks(long examples, NDArray x) {
    long values = examples * x.getShape().get(1) * x.getShape().get(2) * channels;
    long count = Math.min(examples, (values + CHUNK - 1) / CHUNK);
    return LongStream.range(0, count).map(i -> (examples + i) / count).toArray();
  }

  private final class BlockPass implements Pass {
    private final NDManager owner;
    private final NDArray x;
    private final Phase phase;
    private final long[] sizes;
    private final int blamed;
    private final List<NDArray> weights;
    private final NDArray y;
    private final NDList kept;
    private final NDList zs;
    private final NDList picks;

    /** Gathers x, dy, tx and tdy. */
    private final NDList flows;

    private NDList back = new NDList();
    private NDList along = new NDList();

    BlockPass(NDManager owner, NDArray x, Phase phase) {
      this.owner = owner;
      this.x = x;
      this.phase = phase;
      long examples = x.getShape().head();
      long leading = phase.supportRows() > 0 ? phase.supportRows() : examples;
      long[] head = chunks(leading, x);
      blamed = head.length;
      sizes =
          LongStream.concat(LongStream.of(head), LongStream.of(chunks(examples - leading, x)))
              .toArray();
      weights = parameters.at(phase.step());
      NDList result = rules.run(owner, "forward", x, weights, epsilon, sizes, blamed);
      y = result.head();
      kept = result.subNDList(1, 5);
      zs = result.subNDList(5, 5 + sizes.length);
      picks = result.subNDList(5 + sizes.length);
      flows = new NDList(x);
    }

    @Override
    public NDArray output() {
      return y;
    }

    @Override
    public NDArray backward(NDArray dy) {
      flows.add(dy);
      boolean last = !phase.hasTangent();
      NDList result =
          rules.run(
              owner,
              "backward",
              x,
              weights.get(0),
              kept,
              zs,
              picks,
              dy,
              sizes,
              blamed,
              last,
              first);
      // Not dx, which the layer before may close.
      back = result.subNDList(1);
      parameters.receive(back, phase);
      if (last) {
        List.of(kept, zs, picks).forEach(NDList::close);
        dy.close();
      }
      return result.head();
    }

    @Override
    public NDArray tangent(NDArray tx) {
      flows.add(tx);
      List<NDArray> direction = parameters.direction();
      along = rules.run(owner, "tangent", x, tx, weights, direction, kept, zs, picks, sizes, first);
      return along.head();
    }

    @Override
    public NDArray tangentBackward(NDArray tdy) {
      flows.add(tdy);
      NDArray tw = parameters.direction().get(0);
      NDList tangents =
          rules.run(
              owner,
              "tangent_backward",
              flows,
              weights.get(0),
              tw,
              kept,
              back,
              along,
              zs,
              picks,
              sizes,
              first);
      parameters.correct(tangents.subNDList(1));
      return tangents.head();
    }
  }
}
