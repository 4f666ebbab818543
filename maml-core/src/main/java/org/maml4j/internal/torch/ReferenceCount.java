package org.maml4j.internal.torch;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.pytorch.engine.PtNDArray;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.List;

/**
 * How many handles and graphs hold a tensor, which libtorch knows but has no operator for. DJL's
 * handle points to a pointer to the tensor, whose count follows its virtual table.
 */
public final class ReferenceCount {
  private final Pointer tensor;

  /** Watches a tensor, for as long as this handle on it stays open. */
  public ReferenceCount(NDArray handle) {
    this.tensor = new Pointer(((PtNDArray) handle).getHandle()).getPointer(0);
  }

  /** Tells whether anything holds the tensor besides that handle. */
  public boolean isShared() {
    return tensor.getInt(Native.POINTER_SIZE) != 1;
  }

  /** Tries this on a tensor, since another build of libtorch may lay it out otherwise. */
  public static boolean works() {
    try (NDManager scope = Torch.newManager(Device.cpu())) {
      NDArray leaf = Autograd.leaves(scope, List.of(scope.ones(new Shape(1)))).head();
      ReferenceCount count = new ReferenceCount(leaf);
      boolean before = count.isShared();
      NDArray result = leaf.neg();
      boolean during = count.isShared();
      result.close();
      return !before && during && !count.isShared();
    }
  }
}
