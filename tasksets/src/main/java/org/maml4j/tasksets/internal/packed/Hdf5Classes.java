package org.maml4j.tasksets.internal.packed;

import com.fasterxml.jackson.databind.JsonNode;
import io.jhdf.GlobalHeap;
import io.jhdf.HdfFile;
import io.jhdf.Utils;
import io.jhdf.api.Attribute;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.VariableLength;
import io.jhdf.storage.HdfBackingStorage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.FileTree;
import org.maml4j.formats.internal.files.Json;
import org.maml4j.formats.internal.files.Text;

/**
 * An HDF5 file as Torchmeta writes it: an array for each class, of pixels, or of rows that each
 * hold an image file.
 */
final class Hdf5Classes {
  /** A compressed class is unpacked whole, so this bounds the memory. */
  private static final int LARGEST_CLASS = 128 << 20;

  private final HdfFile file;

  /** Images are asked for in order, but by several threads, so two classes are in use at once. */
  private final Map<String, ByteBuffer> recent = new LinkedHashMap<>();

  Hdf5Classes(Path path, OpenFiles open) throws IOException {
    HdfFile opened = guarded(() -> new HdfFile(path));
    open.<Closeable>keep(opened::close);
    file = opened;
    long claimed = file.getHdfBackingStorage().getSuperblock().getEndOfFileAddress();
    if (claimed > file.size()) {
      throw new IOException(
          "it has %s of its %s bytes, as after a download that was cut short"
              .formatted(file.size(), claimed));
    }
  }

  /**
   * Returns the classes {@code datasets/CLASS}. What they hold tells apart data sets whose files
   * have the same names.
   */
  List<PackedClass> datasets(boolean holdsFiles) throws IOException {
    return guarded(
        () -> {
          if (!(file.getChild("datasets") instanceof Group group)) {
            throw new IOException("it has no group \"datasets\"");
          }
          List<PackedClass> classes = new ArrayList<>();
          for (Node node : group) {
            if (node instanceof DatasetBase array && array.isVariableLength() != holdsFiles) {
              throw new IOException(
                  "datasets/%s holds %s, as in another data set"
                      .formatted(node.getName(), holdsFiles ? "no image files" : "image files"));
            }
            Attribute general = node.getAttribute("label_general");
            String parent =
                general != null && general.getData() instanceof String text && !text.isEmpty()
                    ? text
                    : null;
            classes.add(describe(node, parent));
          }
          return classes;
        });
  }

  /** Returns the classes {@code SUPERCLASS/CLASS}. */
  List<PackedClass> bySuperclass() throws IOException {
    return guarded(
        () -> {
          List<PackedClass> classes = new ArrayList<>();
          for (Node parent : file) {
            if (!(parent instanceof Group group)) {
              throw new IOException(parent.getName() + " is not a group of classes");
            }
            for (Node node : group) {
              classes.add(describe(node, group.getName()));
            }
          }
          return classes;
        });
  }

  /** Returns those of them that a JSON file lists, as pairs of a superclass and a class. */
  List<PackedClass> listedIn(Path json) throws IOException {
    List<PackedClass> all = bySuperclass();
    return OpenFiles.reading(
        json,
        () -> {
          FileTree.requireReadable(Files.size(json));
          JsonNode pairs = Json.parseOrMissing(Text.decode(Files.readAllBytes(json)));
          if (!pairs.isArray() || pairs.isEmpty()) {
            throw new IOException("it is not a JSON list of [superclass, class]");
          }
          Set<PackedClass> classes = new LinkedHashSet<>();
          for (JsonNode pair : pairs) {
            classes.add(
                all.stream()
                    .filter(
                        each ->
                            pair.path(0).asText().equals(each.parent())
                                && pair.path(1).asText().equals(each.name()))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new IOException(
                                "it lists "
                                    + pair
                                    + ", which is no [superclass, class] of "
                                    + file.getFileAsPath())));
          }
          return List.copyOf(classes);
        });
  }

  private PackedClass describe(Node node, @Nullable String parent) throws IOException {
    String name = node.getPath().substring(1);
    if (!(node instanceof DatasetBase array) || !holdsBytes(array.getDataType())) {
      throw new IOException(name + " is not an array of uint8");
    }
    int[] shape = array.getDimensions();
    PackedClass.Pixels pixels;
    if (array.isVariableLength()) {
      if (shape.length != 1 || shape[0] > ImageStack.MOST_IMAGES) {
        throw new IOException(
            name + " is not a list of up to " + ImageStack.MOST_IMAGES + " image files");
      }
      pixels =
          (image, format) ->
              format.decode(
                  guarded(() -> imageFile(array, image)),
                  "Row %s of %s in %s".formatted(image, name, file.getFileAsPath()));
    } else {
      ImageStack stack = ImageStack.of(name, Arrays.stream(shape).asLongStream().toArray());
      pixels = (image, format) -> stack.picture(row(array, image, stack.imageBytes()), format);
    }
    if (array.getSizeInBytes() > LARGEST_CLASS) {
      throw new IOException(name + " claims more than " + (LARGEST_CLASS >> 20) + " MB");
    }
    if (array.isEmpty()) {
      throw new IOException(name + " was never written");
    }
    return new PackedClass(node.getName(), parent, shape[0], pixels);
  }

  private static boolean holdsBytes(DataType type) {
    DataType item =
        type instanceof VariableLength rows && !rows.isVariableLengthString()
            ? rows.getParent()
            : type;
    return item instanceof FixedPoint number && !number.isSigned() && number.getSize() == 1;
  }

  /**
   * Follows a row's length, heap address and number in that heap. jhdf would read a whole class at
   * once, at four bytes a byte.
   */
  private byte[] imageFile(DatasetBase array, int image) throws IOException {
    HdfBackingStorage storage = file.getHdfBackingStorage();
    ByteBuffer row =
        ByteBuffer.wrap(row(array, image, array.getDataType().getSize()))
            .order(ByteOrder.LITTLE_ENDIAN);
    int length = row.getInt();
    if (length == 0) {
      return new byte[0];
    }
    long address = Utils.readBytesAsUnsignedLong(row, storage.getSizeOfOffsets());
    int sizeBytes = storage.getSizeOfLengths();
    // A heap's size follows its signature and version.
    long heap =
        Utils.readBytesAsUnsignedLong(
            storage.readBufferFromAddress(address + 8, sizeBytes), sizeBytes);
    if (length < 0 || length > heap || heap > LARGEST_CLASS) {
      throw new IOException(
          "it is damaged: row " + image + " of " + array.getName() + " claims too many bytes");
    }
    byte[] encoded = new byte[length];
    new GlobalHeap(storage, address).getObjectData(row.getInt()).get(encoded);
    return encoded;
  }

  private synchronized byte[] row(DatasetBase array, int image, int bytes) throws IOException {
    if (recent.size() == 2 && !recent.containsKey(array.getPath())) {
      recent.remove(recent.keySet().iterator().next());
    }
    ByteBuffer all =
        guarded(() -> recent.computeIfAbsent(array.getPath(), name -> array.getDataBuffer()));
    byte[] row = new byte[bytes];
    return guarded(
        () -> {
          all.get(all.position() + image * bytes, row);
          return row;
        });
  }

  /** jhdf reports damage by unchecked exceptions of many kinds. */
  private static <T> T guarded(OpenFiles.Reading<T> work) throws IOException {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw new IOException("it is damaged, or not HDF5 (" + Causes.of(e) + ")", e);
    }
  }
}
