package org.maml4j.formats.internal.arrays;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.formats.internal.files.Json;

/** Reads one safetensors file, and believes nothing in its header that the file's size denies. */
final class SafetensorsReader {
  private static final int LARGEST_HEADER = 100_000_000;
  private static final int LARGEST_TENSOR = 1 << 30;

  private final Path file;
  private final FileChannel channel;

  /** A tensor's entry in the header. Offsets count from the header's end. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(String name, Dtype type, long[] shape, long begin, long end) {}

  SafetensorsReader(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  Safetensors read() throws IOException {
    JsonNode header = header();
    List<Entry> entries = new ArrayList<>();
    for (Map.Entry<String, JsonNode> field : header.properties()) {
      if (!field.getKey().equals(Safetensors.METADATA)) {
        entries.add(entry(field.getKey(), field.getValue()));
      }
    }
    entries.sort(Comparator.comparingLong(Entry::begin).thenComparingLong(Entry::end));
    requireCover(entries, channel.size() - channel.position());
    Map<String, PlainArray> tensors = new LinkedHashMap<>();
    for (Entry entry : entries) {
      byte[] bytes = next((int) (entry.end() - entry.begin()));
      tensors.put(entry.name(), entry.type().decode(bytes, entry.shape()));
    }
    return new Safetensors(tensors, metadata(header.path(Safetensors.METADATA)));
  }

  private JsonNode header() throws IOException {
    if (channel.size() < Long.BYTES) {
      throw damaged("it has only " + channel.size() + " bytes");
    }
    byte[] start = next(Long.BYTES);
    long length = ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN).getLong();
    if (length < 0 || length > Math.min(LARGEST_HEADER, channel.size() - Long.BYTES)) {
      String magic = new String(start, StandardCharsets.ISO_8859_1);
      if (magic.startsWith("PK") || magic.startsWith("\u0080")) {
        throw new InputException(
            file
                + " looks like a file of torch.save, not safetensors. In Python, write its tensors"
                + " with safetensors.torch.save_file.");
      }
      throw damaged("its header is cut short or missing");
    }
    try {
      JsonNode header = Json.parse(new String(next((int) length), StandardCharsets.UTF_8));
      if (!header.isObject()) {
        throw damaged("its header is not a JSON object");
      }
      return header;
    } catch (JsonProcessingException e) {
      throw damaged("its header is not valid JSON (" + e.getOriginalMessage() + ")");
    }
  }

  private Entry entry(String name, JsonNode fields) {
    long[] shape = sizes(name, fields, "shape");
    long[] offsets = sizes(name, fields, "data_offsets");
    String dtype = fields.path("dtype").asText();
    Dtype type =
        Dtype.named(dtype)
            .orElseThrow(
                () ->
                    new InputException(
                        "The tensor %s in %s has the type \"%s\". Save it as one of %s."
                            .formatted(name, file, dtype, Arrays.toString(Dtype.values()))));
    // A double cannot overflow here, and is exact up to the largest tensor.
    double bytes = Arrays.stream(shape).asDoubleStream().reduce(type.width(), (a, b) -> a * b);
    if (offsets.length != 2 || (double) (offsets[1] - offsets[0]) != bytes) {
      throw damaged("the offsets of " + name + " do not fit its shape");
    }
    if (bytes > LARGEST_TENSOR || bytes / type.width() * type.decodedWidth() > Integer.MAX_VALUE) {
      throw new InputException(
          "The tensor %s in %s takes more than 1 GiB, which is the limit. Split it."
              .formatted(name, file));
    }
    return new Entry(name, type, shape, offsets[0], offsets[1]);
  }

  private long[] sizes(String name, JsonNode fields, String key) {
    JsonNode list = fields.path(key);
    Predicate<JsonNode> isSize =
        n -> n.isIntegralNumber() && n.canConvertToLong() && n.asLong() >= 0;
    if (!list.isArray() || !list.valueStream().allMatch(isSize)) {
      throw damaged(name + " has no valid " + key);
    }
    return list.valueStream().mapToLong(JsonNode::asLong).toArray();
  }

  private void requireCover(List<Entry> entries, long available) {
    long end = 0;
    for (Entry entry : entries) {
      if (entry.begin() != end) {
        throw damaged(entry.name() + " overlaps another tensor or follows a gap");
      }
      end = entry.end();
    }
    if (end != available) {
      throw damaged("its tensors need " + end + " bytes, but it holds " + available);
    }
  }

  private Map<String, String> metadata(JsonNode fields) {
    boolean absent = fields.isMissingNode() || fields.isNull();
    if (!absent && !(fields.isObject() && fields.valueStream().allMatch(JsonNode::isTextual))) {
      throw damaged("its metadata is not text by name");
    }
    Map<String, String> metadata = new LinkedHashMap<>();
    fields.forEachEntry((key, value) -> metadata.put(key, value.asText()));
    return metadata;
  }

  private byte[] next(int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(length);
    while (buffer.hasRemaining()) {
      if (channel.read(buffer) < 0) {
        throw damaged("it ends early");
      }
    }
    return buffer.array();
  }

  private InputException damaged(String cause) {
    return new InputException(
        "%s is not a whole safetensors file: %s. Copy or write it again.".formatted(file, cause));
  }
}
