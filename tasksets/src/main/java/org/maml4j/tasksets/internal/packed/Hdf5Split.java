package org.maml4j.tasksets.internal.packed;

import io.jhdf.HdfFile;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.object.datatype.FixedPoint;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.maml4j.formats.internal.files.Causes;

/** A split as Torchmeta stores it: an HDF5 file with an array {@code datasets/CLASS} a class. */
final class Hdf5Split implements PackedSplit {
  /** A compressed class is unpacked whole, so this bounds the memory. */
  private static final int LARGEST_CLASS = 128 << 20;

  private final HdfFile file;
  private final List<PackedClass> classes = new ArrayList<>();

  /** Images are asked for in order, but by several threads, so two classes are in use at once. */
  private final Map<String, ByteBuffer> recent = new LinkedHashMap<>();

  private Hdf5Split(HdfFile file) {
    this.file = file;
  }

  static Hdf5Split open(Path path) throws IOException {
    Hdf5Split split;
    try {
      split = new Hdf5Split(new HdfFile(path));
    } catch (RuntimeException e) {
      throw damaged(e);
    }
    try {
      split.list();
      return split;
    } catch (IOException e) {
      split.close();
      throw e;
    }
  }

  private void list() throws IOException {
    try {
      long claimed = file.getHdfBackingStorage().getSuperblock().getEndOfFileAddress();
      if (claimed > file.size()) {
        throw new IOException(
            "it has "
                + file.size()
                + " of its "
                + claimed
                + " bytes, as after a download that was cut short");
      }
      if (!(file.getChild("datasets") instanceof Group group)) {
        throw new IOException("it has no group \"datasets\"");
      }
      for (Node node : group) {
        classes.add(describe(node));
      }
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  private PackedClass describe(Node node) throws IOException {
    String name = "datasets/" + node.getName();
    if (!(node instanceof DatasetBase array)
        || !(array.getDataType() instanceof FixedPoint type)
        || type.isSigned()
        || type.getSize() != 1) {
      throw new IOException(name + " is not an array of uint8");
    }
    Stack stack = Stack.of(name, Arrays.stream(array.getDimensions()).asLongStream().toArray());
    if ((long) stack.images() * stack.imageBytes() > LARGEST_CLASS) {
      throw new IOException(name + " claims more than " + (LARGEST_CLASS >> 20) + " MB");
    }
    if (array.isEmpty()) {
      throw new IOException(name + " was never written");
    }
    return new PackedClass(node.getName(), stack, image -> read(array, image, stack.imageBytes()));
  }

  private synchronized byte[] read(DatasetBase array, int image, int bytes) throws IOException {
    try {
      if (recent.size() == 2 && !recent.containsKey(array.getName())) {
        recent.remove(recent.keySet().iterator().next());
      }
      ByteBuffer all = recent.computeIfAbsent(array.getName(), name -> array.getDataBuffer());
      byte[] pixels = new byte[bytes];
      all.get(all.position() + image * bytes, pixels);
      return pixels;
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  /** jhdf reports damage by unchecked exceptions of many kinds. */
  private static IOException damaged(RuntimeException e) {
    return new IOException("it is damaged, or not HDF5 (" + Causes.of(e) + ")", e);
  }

  @Override
  public List<PackedClass> classes() {
    return classes;
  }

  @Override
  public void close() {
    file.close();
  }
}
