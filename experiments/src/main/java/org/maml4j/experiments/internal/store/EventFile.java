package org.maml4j.experiments.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.tensorflow.proto.Event;
import org.tensorflow.proto.SessionLog;
import org.tensorflow.proto.Summary;

/**
 * A run's history as TensorBoard reads it. The file is only a view of {@code history.jsonl},
 * written anew at each start, so steps that a crash took back never appear twice.
 */
public final class EventFile implements Closeable {
  private static final String PREFIX = "events.out.tfevents.";
  private static final String SUFFIX = ".maml4j";

  private final OutputStream out;

  private EventFile(OutputStream out) {
    this.out = out;
  }

  /** Replaces the folder's event files by one that holds these lines, and returns it open. */
  public static EventFile rewrite(Path dir, List<JsonNode> history) throws IOException {
    Files.createDirectories(dir);
    // A running TensorBoard moves on only to a file whose name sorts later.
    long stamp = System.currentTimeMillis();
    try (Stream<Path> files = Files.list(dir)) {
      for (Path old :
          files
              .filter(f -> f.getFileName().toString().matches(PREFIX + "\\d{1,18}" + SUFFIX))
              .toList()) {
        String number = old.getFileName().toString().replace(PREFIX, "").replace(SUFFIX, "");
        stamp = Math.max(stamp, Long.parseLong(number) + 1);
        Files.delete(old);
      }
    }
    EventFile file = new EventFile(Files.newOutputStream(dir.resolve(PREFIX + stamp + SUFFIX)));
    try {
      double now = System.currentTimeMillis() / 1e3;
      file.write(Event.newBuilder().setWallTime(now).setFileVersion("brain.Event:2"));
      // This makes it forget what it read from the earlier file.
      SessionLog.Builder start = SessionLog.newBuilder().setStatus(SessionLog.SessionStatus.START);
      file.write(Event.newBuilder().setWallTime(now).setSessionLog(start));
      for (JsonNode line : history) {
        file.append(line);
      }
      return file;
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** Adds a line's numbers, under tags such as {@code validation/accuracy}. */
  public void append(JsonNode line) throws IOException {
    Summary.Builder summary = Summary.newBuilder();
    for (String part : List.of("train", "validation")) {
      for (Map.Entry<String, JsonNode> figure : line.path(part).properties()) {
        if (figure.getValue().isNumber()) {
          summary
              .addValueBuilder()
              .setTag(part + "/" + figure.getKey())
              .setSimpleValue(figure.getValue().floatValue());
        }
      }
    }
    write(
        Event.newBuilder()
            .setWallTime(line.path("time").asDouble())
            .setStep(line.path("iteration").asLong())
            .setSummary(summary));
  }

  /** Writes a TFRecord: the length and the data, each followed by its checksum. */
  private void write(Event.Builder event) throws IOException {
    byte[] data = event.build().toByteArray();
    byte[] record = new byte[data.length + 16];
    ByteBuffer buffer = ByteBuffer.wrap(record).order(ByteOrder.LITTLE_ENDIAN);
    buffer.putLong(data.length).putInt(checksum(record, Long.BYTES));
    buffer.put(data).putInt(checksum(data, data.length));
    out.write(record);
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return Integer.rotateRight((int) crc.getValue(), 15) + 0xa282ead8;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
