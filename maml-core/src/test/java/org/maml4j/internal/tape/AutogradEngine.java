package org.maml4j.internal.tape;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.maml4j.internal.layers.LayerCall;
import org.maml4j.internal.layers.PassEngine;
import org.maml4j.internal.torch.Autograd;
import org.maml4j.internal.torch.Autograd.Graph;
import org.maml4j.internal.torch.Tensors;
import org.maml4j.internal.torch.Torch;
import org.maml4j.internal.torch.Vectors;

/** Passes in any precision, by a graph of their own. It refuses calls out of the engine's order. */
public final class AutogradEngine implements PassEngine {
  final AtomicInteger forwards = new AtomicInteger();
  final AtomicInteger backwards = new AtomicInteger();
  final AtomicInteger tangents = new AtomicInteger();
  final AtomicInteger open = new AtomicInteger();

  /** What each pass claims to hold. */
  long bytes;

  @Override
  public boolean takes(LayerCall call) {
    return true;
  }

  @Override
  public Forward forward(LayerCall call) {
    forwards.incrementAndGet();
    open.incrementAndGet();
    NDManager own = Torch.newManager(Device.cpu());
    NDList inputs = kept(Autograd.leaves(own, kept(Autograd.constants(own, call.inputs()))));
    NDArray z = kept(new NDList(call.byAutograd(own, inputs))).head();
    return new Forward() {
      NDArray d;
      NDList g;
      NDList v;
      boolean done;

      @Override
      public long bytes() {
        return bytes;
      }

      @Override
      public NDArray output(NDManager owner) {
        return Tensors.copy(owner, Autograd.constants(own, List.of(z)).head());
      }

      @Override
      public NDArray backward(NDManager owner, NDArray given, boolean last) {
        assertThat(d).isNull();
        backwards.incrementAndGet();
        done = last;
        d = kept(Autograd.leaves(own, Autograd.constants(own, List.of(given)))).head();
        g =
            kept(
                new NDList(
                    Autograd.pull(own, List.of(z), List.of(d), inputs, Graph.EXTEND).values()));
        return Tensors.copy(owner, Vectors.join(own, g));
      }

      @Override
      public NDArray tangent(NDManager owner, NDArray direction) {
        assertThat(done).isFalse();
        tangents.incrementAndGet();
        v = Vectors.split(own, Autograd.constants(own, List.of(direction)).head(), inputs);
        return Autograd.of(owner, Autograd.dot(g, v), List.of(d), Graph.KEEP).values().head();
      }

      @Override
      public NDArray tangentBackward(NDManager owner, NDArray e) {
        NDArray both =
            Autograd.dot(g, v).add(Autograd.dot(List.of(z), Autograd.constants(own, List.of(e))));
        v = null;
        return Vectors.join(owner, Autograd.of(own, both, inputs, Graph.KEEP).values());
      }

      @Override
      public void close() {
        assertThat(own.isOpen()).isTrue();
        open.decrementAndGet();
        own.close();
      }
    };
  }

  private static NDList kept(NDList tensors) {
    NDScope.unregister(tensors);
    return tensors;
  }
}
