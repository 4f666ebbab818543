package org.maml4j.internal.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.pytorch.engine.PtNDArray;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Moves tensors that DJL makes from Java values into memory that libtorch owns.
 *
 * <p>DJL leaves them in a buffer that the garbage collector frees once the {@code NDArray} is
 * closed, although autograd may still need it. {@code loss.mul(0.5)} closes its 0.5 at once, so a
 * collection before the backward pass would silently change the gradient.
 *
 * <p>The only call that DJL makes for each new array goes to the thread's innermost {@link
 * NDScope}. So this stands in for that scope, and passes the array on to it if there is one.
 */
final class OwnedMemory {
  /** The name of maml4j's root managers. Other managers' arrays are copied only if scalar. */
  static final String OWNER = "maml4j";

  private static final Script SCRIPT =
      Script.of(
          """
          def own(x: Tensor) -> List[Tensor]:
            torch.set_(x, torch.clone(x))
            return annotate(List[Tensor], [])
          """);
  private static final VarHandle BUFFER = DjlMember.ARRAY_BUFFER.handle();
  private static final VarHandle MEMBERS = DjlMember.SCOPE_MEMBERS.handle();
  private static final ThreadLocal<Deque<NDScope>> SCOPES = DjlMember.SCOPE_STACK.read(null);

  private OwnedMemory() {}

  /** Takes effect for the calling thread, from now on. */
  static void enforce() {
    if (!(SCOPES.get() instanceof Scopes)) {
      NDScope front = new NDScope();
      SCOPES.get().remove(front);
      Scopes scopes = new Scopes(front);
      scopes.addAll(SCOPES.get());
      MEMBERS.set(front, new Arrivals(scopes));
      SCOPES.set(scopes);
    }
  }

  private static void adopt(NDArray array) {
    if (array instanceof PtNDArray tensor
        && BUFFER.get(tensor) != null
        && (isOurs(array.getManager()) || array.getShape().isScalar())) {
      SCRIPT.call(array.getManager(), "own", array);
      BUFFER.set(tensor, (ByteBuffer) null);
    }
  }

  private static boolean isOurs(@Nullable NDManager manager) {
    return manager != null
        && (OWNER.equals(manager.getName()) || isOurs(manager.getParentManager()));
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // As DJL declares its fields.
  private static <T> T read(Object field) {
    return (T) field;
  }

  /** A thread's open scopes, of which {@code front} always seems to be the innermost. */
  @SuppressWarnings("serial")
  private static final class Scopes extends ArrayDeque<NDScope> {
    private final NDScope front;

    Scopes(NDScope front) {
      this.front = front;
    }

    @Override
    public boolean isEmpty() {
      return false;
    }

    @Override
    public NDScope getLast() {
      return front;
    }

    @Nullable Map<NDArray, NDArray> innermost() {
      NDScope scope = peekLast();
      return scope == null ? null : read(MEMBERS.get(scope));
    }
  }

  /** The members of the front scope, which keeps none. */
  @SuppressWarnings("serial")
  private static final class Arrivals extends IdentityHashMap<NDArray, NDArray> {
    private final Scopes scopes;

    Arrivals(Scopes scopes) {
      this.scopes = scopes;
    }

    @Override
    public @Nullable NDArray put(NDArray key, NDArray array) {
      adopt(array);
      Map<NDArray, NDArray> members = scopes.innermost();
      return members == null ? null : members.put(key, array);
    }

    @Override
    public @Nullable NDArray remove(Object key) {
      Map<NDArray, NDArray> members = scopes.innermost();
      return members == null ? null : members.remove(key);
    }
  }
}
