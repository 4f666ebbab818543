package org.maml4j.formats.internal.arrays;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.files.AtomicFile;
import org.maml4j.formats.internal.files.Causes;
import org.maml4j.formats.internal.files.Json;

/**
 * The content of a safetensors file: 8 bytes that give a JSON header's length, the header, and the
 * tensors' little-endian bytes end to end. DJL's own reader and writer drop metadata and order.
 *
 * @param tensors in the order of their bytes
 */
public record Safetensors(Map<String, PlainArray> tensors, Map<String, String> metadata) {
  static final String METADATA = "__metadata__";

  /** Reads a file. F16 and BF16 become float32, exactly, and integers other than U8 int64. */
  public static Safetensors read(Path file) {
    List<Safetensors> read = new ArrayList<>();
    try {
      AtomicFile.uninterrupted(
          () -> {
            try (FileChannel channel = FileChannel.open(file)) {
              read.add(new SafetensorsReader(file, channel).read());
            }
          });
      return read.get(0);
    } catch (IOException e) {
      throw new InputException(
          "Cannot read %s: %s. Give the path of a safetensors file.".formatted(file, Causes.of(e)),
          e);
    }
  }

  /** Writes the file's bytes. */
  public void writeTo(OutputStream out) throws IOException {
    Map<String, Object> header = new LinkedHashMap<>();
    if (!metadata.isEmpty()) {
      header.put(METADATA, new TreeMap<>(metadata));
    }
    long offset = 0;
    for (Map.Entry<String, PlainArray> entry : tensors.entrySet()) {
      PlainArray tensor = entry.getValue();
      long end = offset + tensor.bytes().remaining();
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("dtype", Dtype.of(tensor.type()).name());
      fields.put("shape", tensor.shape().getShape());
      fields.put("data_offsets", List.of(offset, end));
      header.put(entry.getKey(), fields);
      offset = end;
    }
    String json = Json.line(header);
    // The padding aligns the data to 8 bytes.
    byte[] text = (json + " ".repeat(-json.length() & 7)).getBytes(StandardCharsets.US_ASCII);
    out.write(
        ByteBuffer.allocate(Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(text.length)
            .array());
    out.write(text);
    for (PlainArray tensor : tensors.values()) {
      Channels.newChannel(out).write(tensor.bytes());
    }
  }
}
