package org.maml4j.formats.internal.arrays;

import ai.djl.ndarray.types.Shape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.maml4j.PlainArray;

/**
 * Writes a state dict in the zip format of {@code torch.save}. The same tensors give the same
 * bytes.
 */
public final class TorchWriter {
  private final ByteArrayOutputStream pickle = new ByteArrayOutputStream();

  private TorchWriter() {}

  /** Writes what {@code torch.load(weights_only=True)} opens as a dict of tensors. */
  public static void write(Map<String, PlainArray> tensors, OutputStream out) throws IOException {
    ZipOutputStream zip = new ZipOutputStream(out);
    store(zip, "data.pkl", ByteBuffer.wrap(new TorchWriter().dict(tensors)));
    store(zip, "byteorder", StandardCharsets.US_ASCII.encode("little"));
    int key = 0;
    for (PlainArray tensor : tensors.values()) {
      store(zip, "data/" + key++, tensor.bytes());
    }
    store(zip, "version", StandardCharsets.US_ASCII.encode("3\n"));
    zip.finish();
  }

  private static void store(ZipOutputStream zip, String name, ByteBuffer bytes) throws IOException {
    CRC32 checksum = new CRC32();
    checksum.update(bytes.duplicate());
    ZipEntry entry = new ZipEntry("archive/" + name);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(bytes.remaining());
    entry.setCrc(checksum.getValue());
    entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
    zip.putNextEntry(entry);
    Channels.newChannel(zip).write(bytes);
    zip.closeEntry();
  }

  /** The comments give the opcodes' names in Python's {@code pickletools}. */
  private byte[] dict(Map<String, PlainArray> tensors) {
    code("\u0080\2}("); // PROTO 2, EMPTY_DICT, MARK
    int key = 0;
    for (Map.Entry<String, PlainArray> entry : tensors.entrySet()) {
      text(entry.getKey());
      tensor(entry.getValue(), key++);
    }
    code("u."); // SETITEMS, STOP
    return pickle.toByteArray();
  }

  private void tensor(PlainArray tensor, int key) {
    String storage =
        TorchPickle.STORAGES.entrySet().stream()
            .filter(type -> type.getValue() == Dtype.of(tensor.type()))
            .findFirst()
            .orElseThrow()
            .getKey();
    code("ctorch._utils\n_rebuild_tensor_v2\n(("); // GLOBAL, MARK, MARK
    text("storage");
    code("ctorch\n" + storage + "Storage\n");
    text(String.valueOf(key));
    text("cpu");
    Shape shape = tensor.shape();
    number('J', shape.size()); // BININT
    code("tQK\0("); // TUPLE, BINPERSID, the offset 0, MARK
    Arrays.stream(shape.getShape()).forEach(length -> number('J', length));
    code("t(");
    for (int axis = 1; axis <= shape.dimension(); axis++) {
      number('J', shape.slice(axis).size());
    }
    code("t\u0089ccollections\nOrderedDict\n)RtR"); // No gradient and no hooks; R is REDUCE.
  }

  private void text(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    number('X', bytes.length); // BINUNICODE
    pickle.writeBytes(bytes);
  }

  private void number(char opcode, long value) {
    pickle.write(opcode);
    pickle.writeBytes(
        ByteBuffer.allocate(Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(Math.toIntExact(value))
            .array());
  }

  private void code(String opcodes) {
    pickle.writeBytes(opcodes.getBytes(StandardCharsets.ISO_8859_1));
  }
}
