package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.util.Arrays;
import org.maml4j.PlainArray;

/** Where a tensor's elements lie in a storage. The offset and the strides count elements. */
final class StridedTensor {
  private final TorchPickle.Storage storage;
  private final long offset;
  private final long[] shape;
  private final long[] strides;
  private final int size;

  StridedTensor(TorchPickle.Storage storage, long offset, long[] shape, long[] strides)
      throws IOException {
    if (shape.length != strides.length) {
      throw new IOException("it is damaged: a tensor's shape and strides disagree");
    }
    // Doubles cannot wrap around, and are exact for every size that passes.
    double count = 1;
    double room = storage.type().decodedWidth();
    double last = offset;
    for (int axis = 0; axis < shape.length; axis++) {
      count *= shape[axis];
      room *= Math.max(shape[axis], 1);
      last += (shape[axis] - 1.0) * strides[axis];
    }
    if (room > TorchFile.LARGEST_ARRAY) {
      throw new IOException("a tensor of the shape " + Arrays.toString(shape) + " is over 2 GB");
    }
    if (offset < 0 || (count > 0 && last >= storage.count())) {
      throw new IOException("it is damaged: a tensor reaches beyond its storage");
    }
    this.storage = storage;
    this.offset = offset;
    this.shape = shape;
    this.strides = strides;
    this.size = (int) count;
  }

  TorchPickle.Storage storage() {
    return storage;
  }

  long decodedBytes() {
    return (long) size * storage.type().decodedWidth();
  }

  /** Copies the elements, in row order, out of the storage's little-endian bytes. */
  PlainArray gather(byte[] stored) {
    int width = storage.type().width();
    // The last axes may lie end to end, and are then copied as one run.
    int outer = shape.length;
    int run = 1;
    while (size > 0 && outer > 0 && (shape[outer - 1] == 1 || strides[outer - 1] == run)) {
      run *= (int) shape[--outer];
    }
    byte[] bytes = new byte[size * width];
    for (int start = 0; start < size; start += run) {
      long from = offset;
      long rest = start / run;
      for (int axis = outer - 1; axis >= 0; axis--) {
        from += rest % shape[axis] * strides[axis];
        rest /= shape[axis];
      }
      System.arraycopy(stored, (int) from * width, bytes, start * width, run * width);
    }
    return storage.type().decode(bytes, shape);
  }
}
