package org.maml4j.spark.internal;

import ai.djl.ndarray.types.DataType;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.maml4j.InputException;
import org.maml4j.PlainArray;
import org.maml4j.experiments.internal.cluster.PartialSum;
import org.maml4j.internal.batches.Outcome;

/**
 * The messages between driver and executors. The first byte tells content from a refusal: an {@link
 * InputException} or a {@link Failure} that travels as a result, because Spark would try a task
 * that throws again.
 */
final class Wire {
  private static final byte CONTENT = 0;
  private static final byte REFUSAL = 1;
  private static final byte FAILURE = 2;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The answer that says nothing more. */
  static final byte[] DONE = {CONTENT};

  /** A fault of the code or the machine that another try would only repeat. */
  static final class Failure extends UncheckedIOException {
    private static final long serialVersionUID = 1L;

    Failure(String message) {
      super(message, new IOException(message));
    }
  }

  private interface Writer {
    void write(DataOutputStream out) throws IOException;
  }

  private interface Reader<T> {
    T read(DataInputStream in) throws IOException;
  }

  private Wire() {}

  /** Returns the message, or else one that throws the same complaint wherever it is read. */
  static byte[] orRefusal(Supplier<byte[]> message) {
    try {
      return message.get();
    } catch (InputException e) {
      return complaint(REFUSAL, e);
    } catch (Failure e) {
      return complaint(FAILURE, e);
    }
  }

  private static byte[] complaint(byte kind, RuntimeException cause) {
    byte[] text = String.valueOf(cause.getMessage()).getBytes(StandardCharsets.UTF_8);
    return write(kind, out -> out.write(text));
  }

  static void requireAccepted(byte[] message) {
    if (message[0] != CONTENT) {
      String text = new String(message, 1, message.length - 1, StandardCharsets.UTF_8);
      throw message[0] == REFUSAL ? new InputException(text) : new Failure(text);
    }
  }

  static byte[] json(Object value) {
    return write(CONTENT, out -> out.write(JSON.writeValueAsBytes(value)));
  }

  static <T> T parse(byte[] message, Class<T> type) {
    return read(message, in -> JSON.readValue(in.readAllBytes(), type));
  }

  static byte[] ofState(Map<String, PlainArray> state) {
    return write(
        CONTENT,
        out -> {
          for (Map.Entry<String, PlainArray> part : state.entrySet()) {
            out.writeUTF(part.getKey());
            writeArray(out, part.getValue());
          }
        });
  }

  static Map<String, PlainArray> state(byte[] message) {
    return read(
        message,
        in -> {
          Map<String, PlainArray> state = new LinkedHashMap<>();
          while (in.available() > 0) {
            state.put(in.readUTF(), readArray(in));
          }
          return state;
        });
  }

  static byte[] ofShare(PartialSum share) {
    return write(
        CONTENT,
        out -> {
          writeOutcomes(out, share.outcomes());
          out.writeLong(share.samplingNanos());
          // Last, so that the buffer grows once and to the exact size.
          writeArray(out, share.packed());
        });
  }

  static PartialSum share(byte[] message) {
    return read(
        message,
        in -> {
          List<Outcome> outcomes = readOutcomes(in);
          long samplingNanos = in.readLong();
          return new PartialSum(readArray(in), outcomes, samplingNanos);
        });
  }

  static byte[] ofOutcomes(List<List<Outcome>> tasks) {
    return write(
        CONTENT,
        out -> {
          for (List<Outcome> steps : tasks) {
            writeOutcomes(out, steps);
          }
        });
  }

  static List<List<Outcome>> outcomes(byte[] message) {
    return read(
        message,
        in -> {
          List<List<Outcome>> tasks = new ArrayList<>();
          while (in.available() > 0) {
            tasks.add(readOutcomes(in));
          }
          return tasks;
        });
  }

  private static void writeOutcomes(DataOutputStream out, List<Outcome> outcomes)
      throws IOException {
    out.writeInt(outcomes.size());
    for (Outcome outcome : outcomes) {
      out.writeDouble(outcome.loss());
      writeArray(out, outcome.outputs());
      writeArray(out, outcome.targets());
    }
  }

  private static List<Outcome> readOutcomes(DataInputStream in) throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      outcomes.add(new Outcome(in.readDouble(), readArray(in), readArray(in)));
    }
    return outcomes;
  }

  private static void writeArray(DataOutputStream out, PlainArray array) throws IOException {
    out.writeUTF(array.type().name());
    out.writeInt(array.shape().dimension());
    for (long length : array.shape().getShape()) {
      out.writeLong(length);
    }
    byte[] bytes = new byte[array.bytes().capacity()];
    array.bytes().get(bytes);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static PlainArray readArray(DataInputStream in) throws IOException {
    DataType type = DataType.valueOf(in.readUTF());
    long[] shape = new long[in.readInt()];
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] = in.readLong();
    }
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return PlainArray.wrap(bytes, type, shape);
  }

  private static byte[] write(byte kind, Writer writer) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(kind);
    try {
      writer.write(new DataOutputStream(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static <T> T read(byte[] message, Reader<T> reader) {
    requireAccepted(message);
    try {
      return reader.read(new DataInputStream(new ByteArrayInputStream(message, 1, message.length)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
